"""Words that mark page furniture, in many languages.

Most training pages are English or German. Each list is one input to the network, so what it learns
about "share" carries over to "compartir" and "分享". No word here decides anything by itself.
"""

from __future__ import annotations

import numpy as np

from pagewell_plugins.extract.learned.arrays import Ints, Keys, slots
from pagewell_plugins.extract.learned.words import Kind, Words

CUES = {
    "share": """share shares tweet facebook twitter whatsapp linkedin pinterest instagram reddit
        telegram flipboard teilen partager compartir comparte condividi delen udostępnij sdílet dela
        paylaş bagikan поделиться 分享 共有 微博 공유 شارك""",
    "related": """related recommended popular trending read ähnliche verwandte lesen
        weiterlesen meistgelesen lire aussi relacionadas leer lee leia veja leggi correlati lees
        gerelateerd czytaj zobacz související läs baca ilgili читайте похожие 相关 相關 推荐
        関連 관련 اقرأ""",
    "subscribe": """subscribe newsletter inbox signup abonnieren abo abonnez suscríbete boletín
        assine inscreva iscriviti nieuwsbrief prenumerera подписывайтесь рассылка 订阅 訂閱 購読
        구독 اشترك""",
    "legal": """cookie cookies privacy copyright reserved disclaimer affiliate datenschutz impressum
        vorbehalten confidentialité réservés privacidad riservati voorbehouden zastrzeżone защищены
        版权 版權 隐私 著作 저작권 무단""",
    "comment": """comment comments reply replies kommentar antworten répondre comentarios responder
        rispondi reacties komentarze odpowiedz yorum комментарии ответить 评论 回复 留言 返信 댓글
        تعليق""",
    "byline": """author posted published updated written reporting editing autor autorin
        veröffentlicht aktualisiert auteur publié publicado actualizado atualizado pubblicato
        aggiornato gepubliceerd opublikowano автор опубликовано 作者
        编辑 来源 发布 更新 기자 입력""",
    "credit": """photo photograph image images getty credit courtesy caption shutterstock reuters
        afp dpa foto bild quelle imagen imagem crédit fot zdjęcie фото 图片 写真 사진""",
    "advert": """advertisement sponsored ad ads anzeige werbung publicité pubblicità reklama annons
        iklan реклама 广告 廣告 広告 광고 إعلان""",
    "filing": """tags tagged topics filed category schlagwörter themen kategorie étiquettes
        etiquetas temas tagi теги метки 标签 標籤 태그""",
    "action": """click login sign register download follow contact klicken anmelden folgen kontakt
        cliquez connexion suivez clic síguenos clique clicca войти 登录 注册 点击 로그인""",
    "shop": """cart basket checkout shipping wishlist stock warenkorb versand panier livraison
        carrito carrinho carrello winkelwagen koszyka корзину 购物 장바구니""",
    "time": """ago min am pm gmt utc january february march april june july august september october
        november december jan feb apr aug sep oct nov dec uhr januar februar märz juni juli oktober
        dezember janvier février avril juin juillet enero febrero marzo abril mayo junio julio
        agosto octubre noviembre diciembre января февраля марта апреля мая июня июля августа
        сентября октября ноября декабря""",
    "disclaimer": """disclosure opinions views liability endorse uploaded warranty advice
        haftung gewähr avertissement aviso opiniones ответственности 声明 聲明 免责 观点 立场 转载
        轉載 侵权 仅供 责编 责任 上传 無断 転載 免責 재배포""",
    "paging": """next previous prev up top home back index contents generated built powered edit
        helpful feedback weiter zurück suivant précédent siguiente anterior назад далее 上一 下一
        返回 首页 目录 前へ 次へ 이전 다음""",
    "forum": """posts joined member quote wrote says said thread replied karma reputation votes
        responses thoughts beiträge zitat schrieb registriert messages inscrit mensajes сообщений
        цитата 发表 楼主 积分 帖子 主题 引用 沙发 举报""",
}
#: The first models read only this many of the lists. Add new lists at the end.
FIRST_CUES = 12
PROMOTION_CUES = ("advert", "related", "share", "subscribe")
NUMBERS = {name: number for number, name in enumerate(CUES, 1)}
_BITS = 16


def _table() -> tuple[Keys, Ints]:
    """A hash table of the words. Of two that collide, the one listed first stays."""
    keys, numbers = np.zeros(1 << _BITS, np.uint64), np.zeros(1 << _BITS, np.uint8)
    for name, listed in reversed(CUES.items()):
        words = Words(listed)
        whole = words.keys[np.append(True, words.kinds == Kind.SPACE)[words.starts]]
        keys[slots(whole, _BITS)], numbers[slots(whole, _BITS)] = whole, NUMBERS[name]
    return keys, numbers


_KEYS, _LISTS = _table()


def cue_numbers(keys: Keys) -> Ints:
    """Return the number of each word's list, counting from 1, or 0 for other words."""
    cells = slots(keys, _BITS)
    numbers: Ints = _LISTS.take(cells) * (_KEYS.take(cells) == keys)
    return numbers
