"""The kinds of wall, each with the titles and phrases that give it away."""

from __future__ import annotations

import re
from functools import cache

import attrs

from pagewell import Remedy

#: Prose that reports what walls say, as an article, a help page or a question does.
REPORTING = re.compile(
    r"\b(?:says?|saying|said|reads|means|indicates|status code|message|such as|asks?|asking"
    r"|users|visitors|readers|people|my|i(?: \w+)? (?:get|got|getting|see))\b"
)


@attrs.frozen(kw_only=True)
class WallKind:
    """Patterns are in lower case, and are compiled when first used."""

    #: What the page is.
    reason: str
    remedies: tuple[Remedy, ...] = ()
    #: Whole titles or headings.
    titles: tuple[str, ...] = ()
    #: What such a page says to its visitor.
    phrases: tuple[str, ...]
    #: Words of the subject. Sentences without any are the page's own content.
    vocabulary: str
    #: A CSS selector for markup that only such a page has.
    markup: str | None = None
    #: No page of the kind has more text than this.
    max_length: int = 1500

    def is_titled(self, titles: list[str]) -> bool:
        return any(map(_any_of(*self.titles).fullmatch, titles))

    def is_subject_of(self, text: str) -> bool:
        return _any_of(self.vocabulary).search(text.lower()) is not None

    def find_phrase(self, sentence: str, *, even_reported: bool = False) -> str | None:
        """Return the kind's phrase, where the sentence addresses it to the visitor."""
        found = _any_of(*self.phrases).search(sentence)
        if found and (even_reported or not REPORTING.search(sentence, endpos=found.start())):
            return found[0]
        return None


@cache
def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns) or "(?!)")


#: Reply headers by which a protection service marks its challenges.
CHALLENGE_HEADERS = ("cf-mitigated", "x-vercel-mitigated", "x-amzn-waf-action")

BOT_CHECK = WallKind(
    reason="the page is a bot check or verification, not the content",
    remedies=(Remedy("the site may offer an API"), Remedy("a browser may be let in", "browser")),
    titles=(
        r"just a moment|one more step|attention required|pardon our interruption",
        r"(?:vercel )?security (?:check|checkpoint|verification)(?: required)?",
        r"(?:human|bot|robot|browser) (?:verification|check)|verification required",
        r"(?:slide to |please )?verify(?: to continue)?|(?:滑[动块]|拼图)验证|验证码拦截|安全驗證",
        r"are you (?:a )?(?:human|robot)|robot or human|making sure you're not a bot",
        r"(?:verify|verifying|confirm) (?:that )?you(?: are|'re) (?:a )?human",
        r"access (?:to this page has been )?denied|(?:sorry, )?you have been blocked",
        r"request (?:rejected|blocked)|client challenge|ddos-guard|checking your browser",
        r"nur einen moment|einen moment bitte|sicherheits(?:über)?prüfung|zugriff verweigert",
        r"un instant|un momento|um momento|ci siamo quasi|even geduld|cierpliwości|bir dakika",
        r"accès refusé|acceso denegado|acesso negado|accesso negato|toegang geweigerd",
        r"один момент|вы не робот|проверка браузера|доступ (?:ограничен|запрещ[её]н)",
        r"请稍候|請稍候|安全验证|人机验证|访问验证|しばらくお待ちください|잠시만 기다리십시오",
    ),
    phrases=(
        r"(?:verify|verifying|confirm|prove|make sure|making sure|know) (?:that )?"
        r"you(?: are|'re) (?:a |not a )?(?:human|robot|bot|real person)",
        r"checking (?:your browser|if the site connection is secure)",
        r"(?:verifying|we're verifying) your (?:browser|connection)",
        r"needs to review the security of your connection",
        r"enable javascript and cookies to continue",
        r"enable js and disable any ad ?blocker",
        r"(?:complete|solve) the (?:security check|captcha|challenge|action below)",
        r"(?:enter|type) the characters you see",
        # A manual names the same gestures, so each needs a check's purpose or nothing after it.
        r"\b(?:slide|drag|swipe|move|rotate|hold)\b.{0,50} (?:to|until|and) (?:it is |you are )?"
        r"(?:verif(?:y|ied)(?! (?:that )?(?:the|it|its|your)\b)"
        r"|(?:complete|pass|finish) (?:the )?(?:verification|security check|captcha)"
        r"|(?:confirm|prove|show) (?:that )?you(?: are|'re) (?:a |not a )?(?:hum|person|r?o?bot))",
        r"\b(?:slide|(?:drag|move) the slider)\b.{0,50}(?:puzzle|piece|to continue\W*$)",
        r"(?:drag|slide|fit|move) the (?:puzzle|jigsaw) piece|complete the puzzle to continue",
        r"^(?:please )?press (?:&|and) hold(?: the button)?(?: to continue)?\W*$",
        r"(?:[拖滑][动動曳拽]|按住|[长長]按|[点點][击擊]|旋[转轉]).{0,16}"
        r"(?:(?:完成|通过|通過|进行|進行|填充).{0,2}(?:验证|驗證|拼图|拼圖))"
        r"|(?:按住|拖[动動])滑[块塊].{0,8}(?:最右|角度为正|拼图)",
        r"(?:unusual|suspicious|automated) (?:traffic|activity|requests|queries) from your",
        r"made us think (?:that )?you (?:were|are) a (?:ro)?bot",
        r"(?:you|your (?:request|ip|ip address|access)) (?:ha(?:ve|s) been|was) blocked",
        r"(?:uses|is using) a security service to protect",
        r"you don't have permission to access",
        r"the requested url was rejected|incapsula incident id|ray id: ?[0-9a-f]{8}",
        r"dass (?:sie|du) (?:ein mensch|kein (?:roboter|bot)) (?:sind|bist)",
        r"(?:ihr|dein) browser wird (?:über|ge)prüft",
        r"que vous (?:êtes (?:un |bien un )?humain|n'êtes pas un robot)",
        r"vérification de votre navigateur",
        r"que (?:usted |tú )?(?:no )?(?:eres|es) (?:un )?(?:ser )?(?:humano|robot)",
        r"(?:que|se) você (?:não )?é (?:um )?(?:humano|robô)",
        r"(?:che (?:non )?sei|di (?:non )?essere) (?:un )?(?:essere )?(?:umano|robot)",
        r"dat (?:u|je) (?:een mens|geen robot) bent",
        r"że (?:jesteś człowiekiem|nie jesteś robotem)|(?:insan|robot) ol(?:duğunuzu|madığınızı)",
        r"что вы (?:человек|не робот)|запросы отправляли вы|що ви (?:людина|не робот)",
        r"(?:确认|验证|確認|驗證)[您你](?:是否)?(?:是真人|是人类|是人類|不是机器人)|请完成"
        r"(?:安全|下方)?验证",
        r"(?:人間である|ロボットではない)ことを確認|(?:사람인지|로봇이 아님을) 확인",
        r"أنك (?:إنسان|لست روبوت)|bahwa anda (?:adalah manusia|bukan robot)",
    ),
    vocabulary=r"human|mensch|humain|umano|bot\b|rob[oô]|captcha|browser|navig|naveg|secur|sécur"
    r"|segur|sicher|verif|vérif|block|cloudflare|ray id|\bip\b|request|traffic|cookies|javascript"
    r"|робот|провер|验证|驗證|確認|확인|slider|puzzle|reference|network|vpn|safe|滑[块塊]",
    markup="#challenge-form, #challenge-error-text, #cf-challenge-running, #px-captcha, "
    "#anubis_challenge, #sec-if-cpt-container, form[action*=validateCaptcha], "
    'script[src*="captcha-delivery.com"], iframe[src*="captcha-delivery.com"], '
    "iframe[src*=_Incapsula_Resource]",
)


_STATUS = (
    r"(?:(?:http )?(?:error|fehler|erreur|erro|errore|ошибка) ?)?(?:40[0134]|410|429|50[0234])"
)
_ERRORS = (
    r"(?:(?:this |the |that )?(?:page|file|article|product|post|content) )?(?:was )?not found",
    r"(?:this |that |the )?page (?:(?:does not|doesn't) exist|(?:can't|cannot|could not) be found"
    r"|(?:is not|isn't|not) available|unavailable)",
    r"nothing (?:was )?found|error(?: page)?|an error (?:has )?occurred|something went wrong",
    r"(?:internal )?server error|service (?:temporarily )?unavailable|bad (?:gateway|request)",
    r"gateway time-?out|forbidden|too many requests|(?:database|application|runtime) error",
    r"(?:(?:web)?site (?:is )?)?(?:under|down for) maintenance|we'll be (?:right )?back(?: soon)?",
    r"(?:this )?account (?:has been )?suspended|error establishing a database connection",
    r"(?:seite )?(?:wurde )?nicht gefunden|fehler|wartungsarbeiten",
    r"page (?:introuvable|non trouvée)|erreur|página (?:no|não) encontrada|pagina non trovata",
    r"pagina niet gevonden|sidan (?:hittades inte|kunde inte hittas)|nie znaleziono strony",
    r"stránka nenalezena|sayfa bulunamadı|страница не найдена|сторінку не знайдено|ошибка",
    r"(?:页面|頁面|网页)(?:不存在|未找到)|找不到(?:页面|頁面|网页)|ページが見つかりません"
    r"(?:でした)?",
    r"페이지를 찾을 수 없습니다|الصفحة غير موجودة|halaman tidak ditemukan",
)

_LISTING = (
    r"(?:job|position|vacancy|role|posting|listing|ad|advert(?:isement)?|offer|auction|item|product"
    r"|property|home|vehicle|video)"
)
_GONE = (
    r"(?:removed|deleted|withdrawn|taken down|deactivated|discontinued|expired|ended|closed|filled"
    r"|been sold)"
)
#: A whole sentence which says that what the page listed is gone.
GONE_NOTICE = (
    r"^\W*(?:(?:(?:we're |we are )?sorry|unfortunately|oops|but|it looks like)\W+){0,2}(?:"
    rf"(?:(?:this|that|the) (?:\w+ )?)?{_LISTING}(?: {_LISTING})?"
    r"(?: (?:that )?you(?:'re| are| were|'ve| have)? (?:\w+ ){0,3}\w+)? (?:(?:is|has|was) )?"
    rf"(?:(?:now |been |already ){{0,2}}{_GONE}|not found|unavailable|no longer exists"
    r"|(?:no longer|not|isn't) (?:available|active|open|listed|online|for sale|on the market"
    r"|accepting applications)(?: any ?more| any longer)?)"
    r"(?: (?:by|because|due|or|and|for violating|on)\b.*|, .*)?|no longer accepting applications"
    r"|(?:diese[sr]?|die|das) (?:anzeige|stelle\w*|angebot|inserat|produkt|objekt|immobilie|video) "
    r"(?:\w+ ){0,2}(?:nicht mehr (?:verfügbar|aktiv|online)|gelöscht)"
    r"|(?:cette|ce) (?:annonce|offre|produit|bien|vidéo)(?: d'emploi)? "
    r"(?:n'est plus (?:disponible|en ligne)|a expiré|a été supprimée?)"
    r"|est[ea] (?:an[uú]ncio|oferta|vaga|produc?to|inmueble|imóvel|v[ií]deo) "
    r"(?:ya no|já não|não) está (?:mais )?(?:disponible|disponível)"
    r"|(?:\w{0,2}抱歉\W)?\w{0,5}(?:商品|宝贝|职位|職位|房源|视频|影片)(?:不存在或)?已[经經]?被?"
    r"(?:下架|下线|关闭|關閉|过期|過期|失效|删除|刪除)了?"
    r")(?:$|[.!。！，])"
)

ERROR_PAGE = WallKind(
    reason="the page is an error message, not the content",
    remedies=(Remedy("check the URL, or try again later"),),
    titles=(
        _STATUS + r"(?: error)?",
        rf"(?:(?:wh)?oo+ps|sorry|{_STATUS})?[\s:,.!]*(?:{'|'.join(_ERRORS)})(?:[\s(]+{_STATUS}\)?)?",
    ),
    phrases=(
        GONE_NOTICE,
        r"(?:page|url|article|file|resource|content|product)"
        r"(?: (?:that )?you(?:'re| are| were|'ve| have)? (?:\w+ ){1,3}?)? ?"
        r"(?:(?:could not|couldn't|cannot|can't|can not) be found|(?:does not|doesn't) "
        r"(?:seem to )?exist"
        r"|(?:was )?not found|no longer exists|is no longer available|(?:is not|isn't) available"
        r"|(?:may|might) have been (?:re)?moved|has been (?:removed|deleted))",
        r"we (?:can't|cannot|couldn't|could not|were unable to|are unable to) (?:seem to )?"
        r"(?:find|locate) (?:the page|that page|this page|what you)",
        r"nothing was found at this location|not found on this server",
        r"the link you followed may be broken",
        r"server (?:encountered an internal error|is temporarily unable)",
        r"an? (?:unexpected |internal )?error (?:has )?occurred|client-side exception has occurred",
        r"something went wrong(?: on our (?:end|side)|[.!]?$)|please try again later",
        r"(?:undergoing|down for|unavailable for) (?:scheduled |planned )?maintenance",
        r"(?:this )?domain (?:name )?(?:is|may be) for sale",
        r"seite(?: \w+){0,2} (?:nicht gefunden|existiert (?:leider )?nicht)|ein fehler "
        r"(?:ist )?aufgetreten",
        r"page(?: \w+){0,4} (?:n'existe (?:pas|plus)|est introuvable)|une erreur "
        r"(?:s'est produite|est survenue)",
        r"p[áa]gina(?: \w+){0,4} "
        r"(?:no existe|não existe|non esiste|não foi encontrada|non è stata trovata)",
        r"no (?:hemos podido|pudimos|se pudo) encontrar la página|se ha producido un error",
        r"pagina(?: \w+){0,4} (?:bestaat niet|niet (?:worden )?gevonden)|strona"
        r"(?: \w+){0,3} nie istnieje",
        r"страниц[аы](?: \w+){0,3} не (?:найдена|существует)|произошла ошибка|sayfa bulunamadı",
        r"(?:页面|頁面|网页)(?:不存在|未找到|已被?删除)|ページ[はが]見つかりません"
        r"|페이지를 찾을 수 없",
    ),
    vocabulary=r"pag[ei]|página|seite|страниц|页面|ページ|페이지|err[oe]|fehler|sorry|\burl\b|link|home"
    r"|search|server|try |40\d|50\d|address|maintenance",
    max_length=1200,
)


CONSENT = WallKind(
    reason="the page is a cookie consent wall, not the content",
    remedies=(Remedy("pass the cookies of a browser that has consented", "cookies"),),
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


_SIGN_IN = r"(?:(?:log|sign)(?:ged|ed)?[ -]?(?:in|up)|register|create (?:a free|an) account)"
_THE_CONTENT = r"(?:this|the(?: full| rest of (?:this|the)| whole| entire)?) "

LOGIN = WallKind(
    reason="the page is a login wall, not the content",
    remedies=(
        Remedy("pass the cookies of a browser that is logged in", "cookies"),
        Remedy("or send an Authorization header", "headers"),
    ),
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

PAYWALL = WallKind(
    reason="the content stops at a paywall, so this is only its opening",
    remedies=(Remedy("pass the cookies of a subscriber's browser", "cookies"),),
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
        r"订阅后?(?:继续|即可)?阅读|付费(?:后)?阅读|有料会員(?:限定|になると)"
        r"|記事は.{0,6}会員限定|会員限定記事です|유료 ?회원 ?전용",
    ),
    vocabulary=r"subscri|abonn",
    max_length=2000,
)
