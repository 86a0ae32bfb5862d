"""Pages that hold their content back until the visitor signs in or pays."""

from pagewell_plugins.wall.kind import Kind

_SIGN_IN = r"(?:(?:log|sign)(?:ged|ed)?[ -]?(?:in|up)|register|create (?:a free|an) account)"
_THE_CONTENT = r"(?:this|the(?: full| rest of (?:this|the)| whole| entire)?) "

LOGIN = Kind(
    reason="the page is a login wall, not the content; send your session in a Cookie or "
    "Authorization header",
    titles=(
        r"(?:please )?(?:log|sign)[ -]?(?:in|on)(?: (?:to|or|with) .{1,40}| required)?",
        r"(?:authentication|authori[sz]ation) required|members only|(?:401 )?unauthori[sz]ed",
        r"anmeld(?:en|ung)(?: erforderlich)?|einloggen|connexion|se connecter|identifiez-vous",
        r"inici(?:ar|a) sesión|entrar|iniciar sessão|fazer login|accedi|inloggen|logga in",
        r"zaloguj się|logowanie|giriş yap|вход|войти|авторизация|登录|登入|ログイン|로그인"
        r"|تسجيل الدخول",
    ),
    phrases=(
        _SIGN_IN + r"(?: or(?: \w+){1,3})?(?: to your account| first)? to "
        r"(?:continue|proceed|(?:view|see|read|access) (?:this|the|more|it|your|all)\b|do that)",
        r"you (?:must|need to|have to) (?:be (?:logged|signed) in|(?:log|sign) ?in)"
        r"(?! to (?:post|comment|reply|leave|vote|rate|write|add))",
        r"(?:page|content|area|post) is "
        r"(?:password[ -]protected|(?:only )?(?:available |restricted )?"
        r"(?:only )?(?:to|for) (?:registered |logged[ -]in )?(?:members|users))",
        r"forgot(?:ten)? (?:your )?password|your session has expired",
        r"(?:melden sie sich|melde dich) an, um (?:fortzufahren|diese)|passwort vergessen",
        r"(?:sie müssen|du musst) (?:angemeldet|eingeloggt) sein, um diese",
        r"connect(?:ez-vous|er|é) pour (?:continuer|accéder|voir)|mot de passe oublié",
        r"inici(?:a|e|ar) sesión para (?:continuar|ver|acceder)|olvid\w+ (?:tu|su|la) contraseña",
        r"(?:login|entre|inicie sessão) para (?:continuar|ver|acessar)|esqueceu "
        r"(?:a |sua |a sua )senha",
        r"accedi per (?:continuare|vedere|visualizzare)|password dimenticata",
        r"log in om (?:verder|door) te gaan|wachtwoord vergeten|zaloguj się, aby (?:kont|zobacz)",
        r"(?:войдите|авторизуйтесь)(?: \w+){0,2}, чтобы (?:продолж|увид|просм)|забыли пароль",
        r"请先?登录后?(?:查看|继续|访问)|请先登录|忘记密码|ログイン(?:が必要|してください)"
        r"|로그인이 필요",
    ),
    vocabulary=r"log ?in|logged|sign|passw|account|e-?mail|user|member|regist|anmeld|konto|connect"
    r"|compte|passe|sesión|cuenta|contraseña|senha|conta|acced|вход|войд|парол|登录|密码"
    r"|ログイン|로그인",
    max_length=1000,
)

PAYWALL = Kind(
    reason="the content stops at a paywall, so this is only its opening; send a subscriber's "
    "session in a Cookie header",
    phrases=(
        r"(?:subscribe|become a (?:\w+ )?(?:member|subscriber)|upgrade|start (?:a|your) free trial|"
        + _SIGN_IN
        + r")(?: \w+){0,4} to (?:(?:continue|keep) reading|(?:read|unlock) "
        + _THE_CONTENT
        + r"(?:article|story|post|rest))",
        r"subscribe(?: now| today)? to (?:continue\b|unlock\b|read(?: on|$))",
        r"to (?:continue|keep) reading(?: \w+){0,2},? (?:please )?(?:subscribe|" + _SIGN_IN + ")",
        r"(?:continue|keep) reading with a (?:\S+ ){0,3}(?:subscription|trial)",
        r"(?:article|story|post|content) is (?:only |exclusively )?(?:available |reserved )?"
        r"(?:only |exclusively )?(?:for|to) (?:our )?(?:paid |paying |premium )?"
        r"(?:subscribers|members)",
        r"you(?:'ve| have) (?:reached|used|read) (?:all )?(?:of )?(?:your|the) (?:\w+ ){0,3}"
        r"(?:free (?:articles?|stories)|article limit)",
        r"weiterlesen mit \w+|um (?:diesen artikel )?weiter(?:zu| zu )?lesen|nur für abonnenten",
        r"jetzt abonnieren und weiterlesen|exklusiv für abonnenten",
        r"réservée? (?:aux|à nos) abonnés|abonnez-vous pour (?:lire|continuer)"
        r"|il vous reste \S+ ?% ",
        r"suscr[ií]b\w+ para (?:seguir|continuar) leyendo|exclusivo para "
        r"(?:suscriptores|assinantes)",
        r"assine para continuar|abbonati per (?:continuare|leggere)|riservato agli abbonati",
        r"(?:alleen|exclusief) voor abonnees|tylko dla (?:prenumeratorów|subskrybentów)",
        r"только (?:для )?подписчик|оформите подписку, чтобы",
        r"订阅后?(?:继续|即可)?阅读|付费(?:后)?阅读|有料会員(?:限定|になると)|会員限定"
        r"(?:記事)?です|유료 ?회원 ?전용",
    ),
    vocabulary=r"subscri|abonn",
    max_length=2000,
)
