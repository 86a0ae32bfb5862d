"""Links that act for a user, in the shapes that forums, wikis, shops and frameworks give them."""

import pytest

from pagewell.batch.actions import may_act, text_acts

ACTIONS = """
/logout /logout/ /log-out /users/sign_out /Account/LogOff /logout.php /logout.html /auth/signout?n=/
/accounts/logout/all /oauth2/sign_out /j_spring_security_logout /secure/Logout!default.jspa
/index.php?title=Special:UserLogout /wiki/Spezial:Abmelden /wiki/Sp%C3%A9cial:D%C3%A9connexion
/wp-login.php?action=logout /doku.php?id=start&do=logout /ucp.php?mode=logout /?logout /?logout=1
/index.php?route=account/logout /index.php?r=site%2Flogout /?task=user.logout /#/logout /?x=logout
/my-account/customer-logout/ /logout;jsessionid=1 /doLogout.action /session/destroy /cerrar-sesion
/index.php?title=A&action=watch /index.php?title=A&action=rollback /doku.php?id=a&do=edit
/posts/5/delete /posts/my-post/delete /delete/5 /Items/Delete/5 /delete.php?id=5 /deletePost?id=5
/delete-account /list?delete=5 /list?remove_item=5 /list?op=del /threads/a-topic.12/watch
/unsubscribe/ab12 /t/5/like /issues/5/close /mail/5/archive /vote?id=5&how=up
/notifications/mark-all-read /index.php?mark=forums /cart/add/5 /cart/add?id=5 /shop?add-to-cart=5
/x?_wpnonce=ab12 /x?sesskey=ab12 /x?atl_token=ab12 /x?csrf_token=ab12 /watch/Main_Page
/pages/removepage.action?pageId=5 /orders/5/cancel /logout.cfm
/api-keys/5/revoke /user/ada/follow /watch?topic=5 /watch?v=ab12&action=delete /videos/5/watch
"""
PAGES = """
/ /docs/intro /blog/outline /blogout-of-office /catalog-outlet /design-office /docs/how-logout-works
/docs/how-to-delete-a-file /docs/delete.html /wiki/Watch /wiki/Deletion_policy /watchlist /followers
/archive /archive/2024 /archive/2024/05 /blog/2024/05/like-a-boss /report/5 /docs/run /docs/lock
/search?q=delete /search?q=log+out /index.php?title=A&action=history /index.php?title=Watch
/list?page=2&sort=votes /viewtopic.php?t=5&start=20 /list?pageToken=ab12 /docs/a?token=***
/docs/delete/reference/options /doku.php?id=start&do=index /login /delivery?mode=delivery
/docs/delete-a-project /shop/night-watch /download?file=5 /voir?annonce=5 /t/a-topic/12/3
/watch?v=ab12 /watch?list=a&v=ab12 /watch /watch/8123/a-title /videos/watch/ab12 /watch.php?v=5
"""


@pytest.mark.parametrize("path", ACTIONS.split())
def test_an_action_is_known_by_its_address(path):
    assert may_act(f"https://quay.test{path}")


@pytest.mark.parametrize("path", PAGES.split())
def test_a_page_is_not_taken_for_one(path):
    assert not may_act(f"https://quay.test{path}")


def test_an_action_is_known_by_its_text():
    for text in (
        "Log out",
        " Sign\n out ",
        "Logout [ Ada ]",
        "Log out of Quay",
        "退出登录",
        "Выйти",
    ):
        assert text_acts(text, "/bye")
    assert text_acts("Delete", "/x.php?n=5")
    assert text_acts("Mark all as read", "/n/5")
    assert text_acts("Watch this topic", "/watch/5")
    assert not text_acts("Watch now", "/watch?v=ab12")
    assert not text_acts("Delete", "/docs/removal")
    assert not text_acts("Why we log out idle users", "/news?id=5")
