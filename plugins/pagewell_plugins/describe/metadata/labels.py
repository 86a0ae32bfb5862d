"""The words with which pages introduce an author or a date, as regular expressions."""

#: Before an author's name, in any case.
CREDIT = (
    r"(?:(?:written|posted|published|story|words|text|article|reporting|authored|submitted|started"
    r"|geschrieben|verfasst|veröffentlicht|gepostet|gespeichert|erstellt|écrit|publié|rédigé|posté"
    r"|(?:ein )?(?:(?:gast)?(?:beitrag|artikel|kommentar)|interview|bericht|pressemitteilung)"
    r"|escrito|publicado|scritto|geschreven|skrevet|skriven) )?"
    r"(?:by|von|par|por|door|av|af|di|oleh|przez)(?: ?: ?| )"
    r"|(?:authors?|autor(?:in|en|a|e)?|autor\W?in|auteure?|autrice|verfasser(?:in)?|words"
    r"|text(?: (?:&|und|and) \w+)?|tekst|texte|yazar|автор"
    r"|作者|撰文|记者|記者|著者|文|글) ?[:：/／] ?"
)

# Near a date, in lower case.
PUBLISHED = (
    r"publi[scéck]|posted|written|created|asked|online|veröffentlich|erstellt|erschienen"
    r"|geschrieben|verfasst|gepostet|pubblicat|geplaatst|opublikow|опублик"
    r"|发布|發布|发表|公開|投稿|입력|등록|نشر|انتشار|شائع|פורסם|प्रकाशित|প্রকাশ|เผยแพร่"
)
UPDATED = (
    r"updat|modif|edited|aktualis|geändert|bearbeitet|änderung|mise? à jour|actualiz|atualiz"
    r"|aggiorna|bijgewerkt|uppdater|oppdater|aktualiz|güncel|обновл|更新|修改|수정"
    r"|تحديث|روز ?رسانی|اپ ?ڈیٹ|עודכן|עדכון|अपडेट|আপডেট|อัปเดต"
)
#: A paper's way through review. These two are plain words, without patterns.
REVIEWED = (
    "received|accepted|acceptance|eingegangen|eingereicht|angenommen|reçu|accepté|recibido"
    "|aceptado|recebido|aceito|收稿|录用|受付|受理|접수"
)
REVISED = "revis|révis|überarbeitet|修回|改訂"
#: Outside a paper's history, this is the day of publication: "Submitted by ana on 3 May 2024".
SUBMITTED = "submitted|submission|soumis|enviado|submetido"
#: Neither publication nor update: a step of review, or a member's history.
OTHER_EVENT = (
    rf"{REVIEWED}|{REVISED}|reviewed|retrieved|accessed"
    r"|joined|registered|registriert|member since|dabei seit|注册"
)

# These are plain enough to be trusted far from the headline. Their case counts.
FIRM_CREDIT = (
    r"Written by|Words(?: by|:)|Author:|Autor(?:in|en)?:|Text(?::| von| & Fotos?:| und Fotos?:)"
    r"|Geschrieben von|Verfasst von|Auteur ?:|Écrit par|Escrito por|Автор:|作者[:：]|撰文[:：]"
)
FIRM_PUBLISHED = (
    r"Published|Posted|Publication [Dd]ate|Veröffentlicht|Erstellt|Erschienen|Geschrieben"
    r"|Verfasst|Publié|Publicado|Pubblicato|Gepubliceerd|Geplaatst|Opublikowano|Опубликовано"
    r"|发布时间|发布日期|发表时间|发表于|发布于|發[布佈]時間|公開日|投稿日|掲載日|입력|등록일|작성일"
)
FIRM_UPDATED = (
    r"Last (?:[Uu]pdated?|[Mm]odified)|This page was last \w+|Zuletzt (?:aktualisiert|geändert)"
    r"|Letzte (?:Aktualisierung|Änderung)|Diese Seite wurde zuletzt"
    r"|Dernière (?:mise à jour|modif\w+)|Última actualización"
    r"|最后更新|更新时间|最終更新日?|최종 ?수정일?"
)
