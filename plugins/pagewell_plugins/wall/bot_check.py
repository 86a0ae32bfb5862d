"""Challenges and refusals from bot protection."""

from pagewell_plugins.wall.kind import Kind

#: Reply headers by which a protection service marks its challenges.
CHALLENGE_HEADERS = ("cf-mitigated", "x-vercel-mitigated", "x-amzn-waf-action")

BOT_CHECK = Kind(
    reason="the page is a bot check, not the content; a browser (`pagewell fetch --browser`) "
    "may be let in, or the site may offer an API",
    titles=(
        r"just a moment|one more step|attention required|pardon our interruption",
        r"(?:vercel )?security (?:check|checkpoint|verification)(?: required)?",
        r"(?:human|bot|robot|browser) (?:verification|check)|verification required",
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
        r"press (?:&|and) hold (?:the button )?to confirm",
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
    r"|робот|провер|验证|驗證|確認|확인",
    markup="#challenge-form, #challenge-error-text, #cf-challenge-running, #px-captcha, "
    "#anubis_challenge, #sec-if-cpt-container, form[action*=validateCaptcha], "
    'script[src*="captcha-delivery.com"], iframe[src*="captcha-delivery.com"], '
    "iframe[src*=_Incapsula_Resource]",
)
