"""Pages that show nothing until the visitor agrees to cookies."""

from pagewell_plugins.wall.kind import Kind

CONSENT = Kind(
    reason="the page is a cookie consent wall, not the content; send the site's consent cookie "
    "in a Cookie header",
    titles=(
        r"before you continue(?: to .{1,30})?|we (?:value|care about|respect) your privacy",
        r"your privacy(?: choices| matters)?|(?:cookie|privacy) "
        r"(?:consent|settings|preferences|wall)",
        r"bevor (?:sie|du) (?:zu .{1,30} weitergeh\w+|fortf\w+)|"
        r"(?:datenschutz|cookie)-?einstellungen",
        r"avant (?:de continuer|d'accéder à .{1,30})|antes de (?:continuar|ir a .{1,30})",
        r"prima di continuare(?: su .{1,30})?|voordat je verdergaat(?: naar .{1,30})?",
        r"прежде чем (?:продолжить|перейти к .{1,30})",
    ),
    phrases=(
        r"we(?: and our(?: \w+){0,2} partners)?,? (?:use|store)(?: \w+){0,3} "
        r"(?:cookies|information)",
        r"(?:this|our) (?:web)?site uses cookies",
        r"(?:accept|reject|allow|decline) all\b|(?:accept|agree)(?: cookies)? "
        r"(?:and|&|to) continue",
        r"manage (?:your )?(?:cookie |privacy )?(?:preferences|settings|options|choices)",
        r"(?:store and/or access|withdraw your consent)",
        r"wir(?: und unsere(?: \w+)? partner)? (?:verwenden|nutzen|setzen)(?: \w+){0,3} cookies",
        r"alle (?:akzeptieren|ablehnen)|(?:zustimmen|akzeptieren) und weiter|mit werbung "
        r"(?:weiter)?lesen",
        r"(?:nous(?: et nos(?: \w+)? partenaires)?,? utilisons|ce site utilise) des cookies",
        r"tout (?:accepter|refuser)|accepter (?:et|&) (?:continuer|fermer)",
        r"(?:utilizamos|usamos|utiliza|usa) cookies|(?:aceptar|rechazar|aceitar|rejeitar) t[ou]d",
        r"(?:utilizziamo|usiamo|utilizza) (?:i )?cookie|(?:accetta|rifiuta) tutt",
        r"(?:gebruiken|gebruikt|gebruik van) cookies|alles (?:accepteren|weigeren|afwijzen)",
        r"vi (?:använder|bruker|bruger) (?:cookies|kakor|informasjonskapsler)",
        r"(?:używamy|wykorzystujemy) plik\w+ cookie|çerez(?:ler)?i? kullan",
        r"(?:используем|использует) (?:файлы )?(?:cookie|куки)|принять все",
        r"使用 ?cookie|全部接受|接受(?:全部|所有)|(?:cookie|クッキー) ?を使用|すべて"
        r"(?:同意|承認)|쿠키를 사용",
    ),
    vocabulary=r"cookie|consent|privac|partner|partenaire|personali|personnali|\bads\b|advertis"
    r"|accept|reject|\bdat(?:a|en|os)\b|données|dados|tracking|audience|einwillig|zustimm|werbung"
    r"|akzept|ablehn|widerruf|publici|acept|aceit|accett|toestemming|çerez|куки|согласи|クッキー"
    r"|同意|쿠키",
    max_length=3000,
)
