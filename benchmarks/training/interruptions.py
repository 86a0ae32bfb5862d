"""Puts the promotions, labels and credits of news sites between an article's paragraphs.

The phrases are model-written. They give the network examples in languages that the corpora lack.
"""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

import numpy as np
from turbohtml import Element, Node

_PHRASES = {
    "pointer": """Read more:|READ MORE:|Related:|RELATED:|See also:|Also read:|Read next:|MORE:|
        Don't miss:|Recommended:|WATCH:|Related story:|Lesen Sie auch:|Mehr zum Thema:|
        Auch interessant:|Lire aussi :|À lire également :|Lee también:|Te puede interesar:|
        Leia também:|Veja mais:|Leggi anche:|Lees ook:|Czytaj też:|Läs mer:|Baca juga:|
        Читайте также:|相关阅读：|関連記事：|관련 기사:|اقرأ أيضا:""",
    "label": """Advertisement|ADVERTISEMENT|Story continues below advertisement|Sponsored|
        Article continues below|Scroll down for video|Continue reading below|Share this article|
        Share this:|Loading...|Anzeige|Werbung|Artikel teilen|Publicité|Partager cet article|
        Publicidad|Compartir|Continua depois da publicidade|Pubblicità|Reklama|Реклама|Поделиться|
        广告|分享到：|広告|광고""",
    "plug": """Sign up for our daily newsletter and get the top stories in your inbox.|
        Follow us on Twitter and Facebook for the latest news.|Click here to download our app.|
        Like what you are reading? Subscribe today for unlimited access.|
        Get breaking news alerts: subscribe to our free email newsletter.|
        Have a tip? Contact the author by email or follow her on Twitter.|
        We may earn a commission if you buy through affiliate links on this page.|
        Abonnieren Sie unseren Newsletter und verpassen Sie nichts mehr.|
        Folgen Sie uns auf Facebook, Instagram und Twitter.|
        Abonnez-vous à notre newsletter pour ne rien manquer.|
        Suscríbete a nuestro boletín y síguenos en Facebook.|
        Assine a nossa newsletter e receba as notícias por e-mail.|
        Iscriviti alla newsletter per restare aggiornato.|
        Подписывайтесь на наш канал в Telegram.|订阅我们的邮件，获取最新消息。""",
    "notice": """Copyright 2019 The Daily Example. All rights reserved.|© 2021 Example Media Ltd|
        All rights reserved. This material may not be published or redistributed.|
        Alle Rechte vorbehalten.|Tous droits réservés.|© Todos los derechos reservados|
        © Riproduzione riservata|Все права защищены.|版权所有，未经许可不得转载。|
        무단 전재 및 재배포 금지""",
    "credit": """Photo: Getty Images|(Image credit: Shutterstock)|Image: Reuters|(AP Photo)|
        Photograph: AFP/Getty Images|Foto: dpa|Bild: imago|Crédit photo : AFP|Foto: EFE|
        Foto: Divulgação|Fot. PAP|Фото: ТАСС|图片来源：资料图""",
}
PHRASES = {kind: [each.strip() for each in text.split("|")] for kind, text in _PHRASES.items()}

_FORMS = {
    "pointer": (
        '<p><strong>{phrase}</strong> <a href="/">{title}</a></p>',
        '<p>{phrase} <a href="/">{title}</a></p>',
        '<p><strong><a href="/">{phrase} {title}</a></strong></p>',
        '<h3>{phrase}</h3><ul><li><a href="/">{title}</a><li><a href="/">{other}</a></ul>',
        '<div><p>{phrase}</p><a href="/">{title}</a></div>',
    ),
    "label": ("<p>{phrase}</p>", "<div><span>{phrase}</span></div>", "<h4>{phrase}</h4>"),
    "plug": (
        "<p><em>{phrase}</em></p>",
        '<p><strong><a href="/">{phrase}</a></strong></p>',
        "<div><p>{phrase}</p><form><input><button>OK</button></form></div>",
    ),
    "notice": ("<p>{phrase}</p>", "<p><em>{phrase}</em></p>", "<div>{phrase}</div>"),
    "credit": ('<div><img src="/a.jpg"><p>{phrase}</p></div>', "<p><small>{phrase}</small></p>"),
}
_SHARES = {"pointer": 0.35, "label": 0.2, "plug": 0.2, "notice": 0.1, "credit": 0.15}


def interrupt(body: Element, content: Sequence[Node], random: np.random.Generator) -> None:
    """Insert a few interruptions after the paragraphs that hold the `content` text nodes."""
    present = set(body.select("p"))
    paragraphs = [each.parent for each in content if each.parent in present]
    # The page's own longer links stand in for the titles of other stories.
    titles = [text for link in body.select("a") if 25 < len(text := link.text.strip()) < 120]
    titles = titles or [paragraph.text[:60] for paragraph in paragraphs]

    def pick(choices: Sequence[str]) -> str:
        return choices[random.integers(len(choices))]

    for _ in range(random.integers(1, 4) if paragraphs else 0):
        kind = random.choice(list(_SHARES), p=list(_SHARES.values()))
        at_end = kind == "notice" or (kind in ("plug", "pointer") and random.random() < 0.4)
        paragraph = paragraphs[-1 if at_end else random.integers(len(paragraphs))]
        markup = pick(_FORMS[kind]).format(
            phrase=pick(PHRASES[kind]), title=escape(pick(titles)), other=escape(pick(titles))
        )
        paragraph.insert_adjacent_html("afterend", markup)
