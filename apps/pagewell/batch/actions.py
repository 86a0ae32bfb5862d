"""Tells a link that acts for a logged-in user, as by logging out, from one that shows a page."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, unquote, urlsplit

import turbohtml

from pagewell.toolkit.secrets import MASK
from pagewell.toolkit.text import split_name

_LOG_OUT = (
    r"(?:log|sign)[-_ ]?(?:me[-_ ]?)?(?:out|off)|(?:end|kill|destroy)[-_ ]?session|deauth\w*"
    r"|abmeld(?:en|ung)|ausloggen|(?:se[-_ ])?d[eé]conne(?:xion|cter)|cerrar[-_ ]?sesi[oó]n|salir"
    r"|desconectar(?:se)?|sair|esci|disconnetti|uitloggen|afmelden|logga[-_ ]?ut|logg[-_ ]?ut"
    r"|log[-_ ]ud|kirjaudu[-_ ]ulos|wyloguj(?:[-_ ]się)?|odhl[aá]sit|çıkış(?:[-_ ]yap)?|выход|выйти"
    r"|вийти|завершение_сеанса|(?:用户)?退出(?:登录)?|注销|登出|ログアウト|로그아웃"
    r"|تسجيل[-_ ]الخروج"
)
# `logout`, `Special:UserLogout` and `do_logout`, but not `blogout` or `how-logout-works`.
_LOG_OUT_NAME = re.compile(
    rf"(?:(?:[^\W_]+[-_:.]){{0,3}}|(?:\w+:)?(?:user|do|account|member|admin|auth|saml|sso))"
    rf"_?(?:{_LOG_OUT})(?:[-_]?(?:all|everywhere|now|user|page|action|servlet|handler|confirm))?"
)
_LOG_OUT_TEXT = re.compile(rf"\W*(?:{_LOG_OUT})(?: (?:of|from) .{{1,30}}| ?[(\[].{{1,40}})?\W*")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_VERBS = _words("""
    delete del remove destroy erase purge trash untrash undelete revert rollback revoke deactivate
    watch unwatch subscribe unsubscribe follow unfollow vote upvote downvote unvote unlike unstar
    unfavorite unbookmark unflag unpin unlock unblock unban unmute unpublish unarchive unassign
    approve unapprove reject dismiss toggle impersonate markpatrolled markread markallread addtocart
""")
# These name pages too, as in `/archive/2024`, so they count only beside what they would act on.
_WEAK_VERBS = _words("""
    accept activate add archive assign ban block bookmark buy cancel checkout claim clear clone
    close confirm decline disable disconnect drop duplicate edit empty enable exit fave favorite
    favourite flag hide ignore join kill leave like lock mark merge move mute pin protect publish
    quit react rebuild reopen report resend reset resolve restart restore retry run send set spam
    star stop switch thank
""")
_ALSO_LISTS = _words("archive block report run set")
# The parameters in which a script is told what to do.
_COMMANDS = _words(
    "a ac act action c cmd command do event fn func method mod mode op operation task"
)
_PHRASE = re.compile(
    r"(?:^| )(?:mark (?:\w+ ){0,2}(?:un)?read|add to (?:\w+ )?(?:cart|basket|favou?rites|\w*list)"
    r"|(?:switch|su|become) user|log ?in as|set (?:lang|language|locale|theme)"
    r"|(?:cancel|close) (?:account|order|subscription)|empty (?:cart|trash))$"
)
# A site puts a token against forgery only on links that change something.
_FORGERY_TOKEN = re.compile(
    r".*(?:[cx]srf|(?<!an)nonce).*|sesskey|sectok|form_?(?:key|hash)|my_post_key"
    r"|_?(?:(?:authenticity|atl|security|form|logout|action|requestverification)_?)?token"
)
_ENDING = re.compile(
    r"\.(?:(?P<static>html?|md|txt|pdf)|php\d?|aspx?|ashx|jspa?|jsf|xhtml|cfm|cgi|pl|do|action)$"
)
# As in `removepage`.
_JOINED = re.compile(r"^(delete|remove|unsubscribe|toggle)(?=[a-z]{3})", re.IGNORECASE)
# With `data-method`, a script sends the request by another method, and the address is a page's.
_PLAIN_LINKS = "a[href]:not([data-method], [data-turbo-method])"
# `/watch?v=ab12`, `/watch/8123/a-title` and `/videos/watch/ab12` show a video.
_VIDEO = re.compile(
    r"/watch(?:\.\w+|/)?\?(?:.*&)?(?:v|video\w*|ep|episode)=|^(?:.*//[^/]+)?/watch(?:/?$|/\d)"
    r"|/(?:videos?|tv|live|movies?)/watch\b"
)
_ID = re.compile(r"\d+|[\da-f-]{12,}|.*[-.]\d+|\d+-.*")


def logs_out(url: str) -> bool:
    """Say whether a URL looks as if it ends the session."""
    names, pairs = _parts(url)
    names = names[-2:] + [key for key, _ in pairs]
    for key, value in pairs:
        # Such a parameter may hold the route, and any other may hold a search's words.
        if key.lower() in (*_COMMANDS, "title", "page", "p", "r", "route", "view", "module"):
            names += value.split("/")[-2:]
        elif value.lower() in ("logout", "logoff", "signout"):
            return True
    plain = (re.sub(r"(?<=[a-z])(?=Log|Sign)", "_", _ENDING.sub("", name)) for name in names)
    return any(_LOG_OUT_NAME.fullmatch(name.lower()) for name in plain)


def may_act(url: str) -> bool:
    """Say whether asking for a URL with a login may change something."""
    names, pairs = _parts(url)
    names = [name for name in names if not (name.startswith("watch") and _VIDEO.search(url))]
    routes = [value for key, value in pairs if key in ("r", "route", "q") and "/" in value]
    return (
        logs_out(url)
        or any(_parameter_acts(key, value) for key, value in pairs)
        or any(_path_acts(path, bool(pairs)) for path in (names, *(r.split("/") for r in routes)))
    )


def offered_actions(document: turbohtml.Document) -> Iterator[str]:
    """Yield the addresses of the links whose text or markup offers an action."""
    for link in document.select(_PLAIN_LINKS):
        address = link.attr("href") or ""
        label = link.text.strip() or link.attr("aria-label") or link.attr("title") or ""
        asks_first = link.attr("data-confirm") or "confirm(" in (link.attr("onclick") or "")
        if asks_first or text_acts(label, address):
            yield address


def text_acts(text: str, url: str) -> bool:
    """Say whether a link's text offers an action. A manual's menu may say "Delete" too."""
    words = text.lower().split()[:10]
    if _LOG_OUT_TEXT.fullmatch(text := " ".join(words)):
        return True
    if _VIDEO.search(url) and re.match(r"watch\b(?!.* (?:thread|topic|page|issue))", text):
        return False
    is_order = (0 < len(words) <= 3 and words[0] in _VERBS) or _PHRASE.match(text)
    return bool(is_order) and ("?" in url or any(map(_ID.fullmatch, url.split("/")[-2:])))


def _parameter_acts(key: str, value: str) -> bool:
    if _FORGERY_TOKEN.fullmatch(key.lower()):
        return bool(value) and not re.fullmatch(rf"{re.escape(MASK)}\d*", value)  # the user's own
    if key.lower() in _COMMANDS:
        return _is_order(value, _VERBS | _WEAK_VERBS)
    return _is_order(key, _VERBS) or key.lower() in ("mark", "like", "setlang")


def _path_acts(names: list[str], has_query: bool) -> bool:
    for place in range(max(len(names) - 3, 0), len(names)):
        name, before, after = names[place], names[place - 1] if place else "", names[place + 1 :]
        has_id = any(map(_ID.fullmatch, (before, *after[:1])))
        is_document = (ending := _ENDING.search(name)) and ending["static"]
        is_wiki_title = before == "wiki" and name[:1].isupper()
        if (is_document or is_wiki_title or after[1:]) and not (has_id or has_query):
            continue
        name = _ENDING.sub("", name)
        if _is_order(name, _VERBS):
            return True
        has_object = has_id or (has_query and not after)
        if name.lower() in _ALSO_LISTS:
            has_object = bool(_ID.fullmatch(before)) and not after
        if name.lower() in _WEAK_VERBS and has_object and not is_document:
            return True
    return False


def _is_order(name: str, verbs: frozenset[str]) -> bool:
    """Say whether a name is a verb, alone or beside one other word, as in `deletePost`."""
    if name.endswith(("-watch", "-vote")):  # as in `night-watch`
        return False
    words = split_name(_JOINED.sub(r"\1_", name))
    return (len(words) <= 2 and not verbs.isdisjoint(words)) or bool(
        _PHRASE.search(" ".join(words))
    )


def _parts(url: str) -> tuple[list[str], list[tuple[str, str]]]:
    """Return the names in a URL's path and in any route after `#`, and its parameters."""
    parts = urlsplit(url)
    route, _, route_query = parts.fragment.partition("?")
    names = [re.split("[;!]", unquote(name))[0] for name in f"{parts.path}/{route}".split("/")]
    query = f"{parts.query}&{route_query}".replace(";", "&")
    return [name[:100] for name in names if name], parse_qsl(query, keep_blank_values=True)
