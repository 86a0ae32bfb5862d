"""Error pages that are served with a status of 200."""

from pagewell_plugins.wall.kind import Kind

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

ERROR_PAGE = Kind(
    reason="the page is an error message, not the content; check the URL, or try again later",
    titles=(
        _STATUS + r"(?: error)?",
        rf"(?:(?:wh)?oo+ps|sorry|{_STATUS})?[\s:,.!]*(?:{'|'.join(_ERRORS)})(?:[\s(]+{_STATUS}\)?)?",
    ),
    phrases=(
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
