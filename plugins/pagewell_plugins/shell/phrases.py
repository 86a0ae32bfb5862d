"""What an application says before its scripts have run. Patterns are in lower case."""

#: A demand for scripts, cookies or a newer browser.
DEMANDS = (
    r"(?:enable|activate|allow|turn on|switch on|requires?|needs?) (?:javascript|js\b|scripts)",
    r"javascript (?:is |must be |needs to be |has been |seems to be |appears to be )?"
    r"(?:currently )?(?:required|needed|disabled|enabled|turned off|not (?:enabled|available))",
    r"(?:work|run|function|load)s?(?: \w+)? without javascript",
    r"(?:does not|doesn't) support javascript",
    r"requires a (?:modern|newer|more recent) (?:web )?browser",
    r"browser is (?:not |no longer |un)supported",
    r"enable cookies",
    r"we're sorry,? but",
    r"(?<![<\w])noscript\b(?! (?:element|tag|is|extension))",
    # German, Dutch and the Nordic languages
    r"(?:aktivier\w+|aktiver\w*|activeer|schakel|benötigt|erfordert|kräver|krever|kræver|vereist)"
    r"(?: \w+){0,2} javascript",
    r"javascript(?: \w+){0,5} (?:(?:de)?aktivier|erforderlich|benötigt|ingeschakeld|inschakelen"
    r"|uitgeschakeld|käyttöön)",
    # French, Spanish, Portuguese, Italian
    r"(?:activ(?:er|ez|ar|a|e)|habilit(?:ar|a|e)|ativ(?:ar|e)|(?:abilit|attiv)(?:are|a)"
    r"|nécessite|requiere|requer|richiede) (?:le |el |o |il )?javascript",
    r"javascript(?: \w+){0,3} (?:(?:dés|des|dis)?(?:activ|ativ|attiv|h?abilit)(?:é|ado|ato)"
    r"|requis\b)",
    # Polish, Czech, Turkish, Russian, Ukrainian, Indonesian, Vietnamese, Arabic
    r"(?:włącz\w*|wymaga|povolte|zapněte|включит[еь]|требуется|увімкн\w+|aktifkan|bật|تفعيل|تمكين)"
    r"(?: \w+){0,2} (?:javascript|جافا)",
    r"javascript.{0,12}(?:etkinleştir|отключ[её]н|wyłączon)",
    # Chinese, Japanese, Korean
    r"(?:启用|开启|啟用|開啟|打开|需要) ?javascript",
    r"javascript ?(?:を有効|を ?オン|が無効|が必要|已被?禁用|를 활성화|를 사용하도록)",
    r"자바스크립트를 (?:활성화|켜)",
)

#: A placeholder. It counts only with an ellipsis after it.
WAITING = (
    r"loading(?: \w+){0,3}",
    r"please wait",
    r"one moment",
    r"initiali[sz]ing",
    r"wird geladen|lädt|laden|bitte warten",
    r"chargement(?: en cours)?|veuillez patienter",
    r"cargando|carregando|caricamento(?: in corso)?",
    r"laddar|laster|indlæser|ladataan|ładowanie|načítání|yükleniyor|memuat|đang tải",
    r"загрузка|завантаження|(?:جار|جاري|جارٍ) التحميل",
    r"加载中|正在加载|載入中|読み込み中|로딩 ?중|불러오는 중",
)
