"""Generates pages from CSS idioms, combined and nested at random. Each word is unique to its page.

A word that starts with `secret` is hidden in a plain way. Of the others, only a browser can tell.
"""

import random

PLAIN_HIDING = """
display:none
display:none!important;display:block
display:none;display:block\\9
display:none;display:-ms-flexbox
visibility:hidden
opacity:0
font-size:0
font:0/0 a
font-size:1px
position:absolute;left:-99999px
position:absolute;top:-99999px
text-indent:-99999px
height:0;overflow:hidden
max-height:0;overflow-y:hidden;padding:0 18px
position:absolute;width:1px;height:1px;margin:-1px;overflow:hidden
position:absolute;clip:rect(0 0 0 0)
clip-path:inset(50%)
transform:scale(0)
content-visibility:hidden
""".strip().splitlines()

IDIOMS = [
    *PLAIN_HIDING,
    *"""
display:block
display:inline
display:inline-block
display:flex
display:grid
display:contents
display:table
display:table-cell
display:block!important
display:initial
display:revert
display:none;all:unset
display:none\\9
display:none\\0/
display:none !ie
*display:none
_display:none
display:none color:red
display:"none"
display:var(--display)
display:var(--missing,block)
--display:none
--display:block
visibility:visible
visibility:inherit
visibility:initial
visibility:collapse
visibility:hidden\\9
visibility:hidden;animation:appear 0s forwards
opacity:1
opacity:.5
opacity:40%
opacity:0px
opacity:0;animation:appear 0s forwards
filter:alpha(opacity=0)
filter:opacity(0)
max-height:0;overflow:hidden;animation:appear 0s forwards
max-width:0;overflow:hidden;text-overflow:ellipsis;white-space:nowrap
width:1px;overflow:hidden
width:0;min-width:100%;overflow:hidden
width:0;flex:1;overflow:hidden
width:0;flex:0 0 200px;overflow:hidden
width:0;flex-basis:50%;overflow:hidden
height:0
height:0%;overflow:hidden
height:1;overflow:hidden
height:-1px;overflow:hidden
height:0;overflow-x:clip
height:0;overflow:hidden;overflow-y:visible
height:0;overflow-y:hidden;overflow:visible
height:0;overflow:hidden;padding-bottom:56.25%
height:0;overflow:hidden;padding-bottom:120px
height:0;overflow:hidden;padding:0 0 calc(9 / 16 * 100%)
height:0;overflow:hidden;padding-top:30%;position:relative
height:0;overflow:hidden;min-block-size:4em
height:0;overflow:hidden;block-size:auto
height:auto
max-height:none
overflow:hidden
overflow:visible
float:left
position:relative
position:static
position:absolute
position:absolute;left:-1000px;top:auto;width:1px;height:1px;overflow:hidden
position:absolute;right:-9999px;left:0
position:absolute;top:-1000px
position:absolute;inset:0
position:relative;left:-2400px;display:flex;gap:2400px
position:relative;top:-1000px
display:flex;flex-direction:column
display:inline-flex
display:-webkit-box
display:list-item
display:table-row
display:inherit
all:revert
all:initial
direction:rtl
writing-mode:vertical-rl
zoom:8
text-align:right
text-align:center
width:0;overflow:hidden;padding-right:200px
width:0;overflow:auto
height:0;overflow:hidden;box-sizing:border-box;padding:1em
height:0;overflow:clip;overflow-clip-margin:40px
height:0;overflow:hidden;flex-grow:1
height:.06rem;overflow:hidden
translate:9999px
transform:translateX(9999px);margin-left:-9999px
transform:translateX(-9999px) translateX(9999px)
transform:scale(0.5)
transform:scale(0);transform:none
border-left:9999px solid transparent;margin-left:-9999px
color:currentcolor;background:currentcolor
color:#fff;background:#fff linear-gradient(#000,#000)
font-size:larger
font-size:initial
font-size:2px;font-size:max(2px,1rem)
position:absolute;top:0;left:0
position:fixed;top:40px;left:300px
position:sticky;top:-9999px
left:-9999px
left:auto
top:-9999px
position:absolute;left:-9999px;inset:auto
position:absolute;left:-9999
position:absolute;left:-9999px;right:-9999px;text-align:center
position:absolute;left:50%;margin-left:-1000px;width:2000px;text-align:center
position:relative;left:-9999px
position:relative;left:9999px
position:relative;left:-9999px;margin-left:9999px
margin-left:-9999px;padding-left:9999px
margin:0 -9999px;padding:0 9999px
margin:0 -100rem;padding-inline:100rem
margin-top:-2000px;padding-top:2000px
margin-bottom:-9999px;padding-bottom:9999px
margin-top:-1000px
margin-left:-9999px
padding-top:1200px
text-indent:0
text-indent:-9999px
text-indent:-2000px;padding-left:2000px
clip:rect(0,0,0,0)
clip:auto
clip-path:none
clip-path:inset(0)
clip-path:rect(0 100% 100% 0)
transform:none
transform:translateX(1000px)
transform:translateY(1200px)
transform:translateX(-1200px);width:4000px;text-align:center
scale:0
font-size:16px
font-size:1rem
font-size:.12rem
font-size:.1em
font-size:10%
font-size:12em
font-size:160px
font-size:1vw
font-size:1
font-size:medium
font-size:calc(1px + 1vw)
font-size:clamp(1rem,2vw,2rem)
font:1rem/1.5 serif
font:medium serif
font:0
color:transparent
color:transparent;text-shadow:0 0 0 #000
color:transparent;-webkit-text-stroke:1px #000
color:transparent;-webkit-text-fill-color:#000
background:linear-gradient(red,blue);-webkit-background-clip:text
color:#fff;background:#fff
color:#fff;background-color:#fff;background:#000
color:rgba(0,0,0,.4);background:rgba(0,0,0,.4)
color:#222
background:#036
""".strip().splitlines(),
]
#: `&` stands for the element's class, and `$` for the declarations.
RULES = """
.&{$}
.&{$}
.&{$}
#&{$}
.&.&{$}
[id=&]{$}
:root .&{$}
html body .&{$}
:where(#&){$}
:is(#other,.&){$}
.&:not(#other){$}
.&:nth-child(odd){$}
.&:has(>*){$}
.&>*{$}
.&+*{$}
.&~*{$}
.&:hover{$}
.&::after{$}
.&,.other::before{$}
.&,.other:-moz-focusring{$}
.&,.1st{$}
_:-ms-lang(x),.&{$}
* html .&{$}
.&:not(:placeholder-shown){$}
.&:not(:open){$}
.&:defined{$}
.&:read-only{$}
.other{color:red}}.&{$}
.other{color:red};.&{$}
body{.&{$}}
.&{@media (width>600px){$}}
@layer base{.&{$}}
@layer theme{#&{$}}
@layer base.inner{#&{$}}
@layer{.&{$}}
@media print{.&{$}}
@media not print{.&{$}}
@media (min-width:768px){.&{$}}
@media (max-width:767px){.&{$}}
@media not all and (min-width:768px){.&{$}}
@media (min-width:calc(700px + 2em)){.&{$}}
@media (max-width:calc(768px - 1px)){.&{$}}
@media not all and (min-width:calc(40em + 1px)){.&{$}}
@media (min-aspect-ratio:4/3){.&{$}}
@media (max-aspect-ratio:1/1){.&{$}}
@media ((width<600px) or (height>500px)) and (orientation:landscape){.&{$}}
@media (not (width>600px)){.&{$}}
@media (min-resolution:2dppx){.&{$}}
@media (max-resolution:150dpi){.&{$}}
@media (prefers-contrast:no-preference){.&{$}}
@media screen and (-ms-high-contrast:active){.&{$}}
@media screen and (min-width:0\\0){.&{$}}
@media screen and(min-width:100px){.&{$}}
@supports (display:grid){.&{$}}
@supports not (display:grid){.&{$}}
@supports (-moz-appearance:none){.&{$}}
@supports not (-moz-appearance:none){.&{$}}
@container (min-width:200px){.&{$}}
@container (max-width:1400px){.&{$}}
@scope (body){.&{$}}
@starting-style{.&{$}}
""".strip().splitlines()
SURE_RULES = (".&{$}", "#&{$}", ":root .&{$}", "@media (min-width:768px){.&{$}}")
ROOTS = (
    *[""] * 3,
    "html{font-size:100px}body{font-size:.16rem}",
    "html{font-size:62.5%}",
    ":root{font-size:100px}html{font-size:1px}body{font-size:16px}",
    "html{font-size:calc(100vw / 14.4)}body{font-size:16px}",
    "body{container-type:inline-size}",
    "@layer theme,base;",
)
SHAPES = (
    *["<div@>$</div>"] * 4,
    *["<span@>$</span>"] * 2,
    "<section@>$</section>",
    "<x-card@>$</x-card>",
    "<h2@>$</h2>",
    "<fieldset@>$</fieldset>",
    "<details open@><summary>%</summary>$</details>",
    "<div@>$<br>%</div>",
    "<div hidden@>$</div>",
    "<dialog@>$</dialog>",
    "<ul><li@>$</li></ul>",
    "<div@><a href=/>%</a> $</div>",
    "<table@><tr><td>$</td></tr></table>",
    "<table><tr@><td>$</td></tr></table>",
    "<table width=100%25><tr><td@>$</td><td>%</td></tr></table>",
)


class _Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.rules = []
        self.count = 0

    def name(self, stem):
        self.count += 1
        return f"{stem}{self.count}x"

    def styled(self, idioms, rules):
        """Return the attributes of an element that has these idioms, inline or by a rule."""
        name, inline = self.name("k"), []
        for idiom in idioms:
            if self.random.random() < 0.25:
                inline.append(idiom)
            else:
                self.rules.append(self.random.choice(rules).replace("&", name).replace("$", idiom))
        return f" class={name} id={name} style='{';'.join(inline)}'"

    def box(self, depth):
        choose = self.random.choice
        idioms = [choose(IDIOMS) for _ in range(choose((0, 1, 1, 2, 3)))]
        if idioms and self.random.random() < 0.4:
            # A second value for the same property makes the rules contend.
            same = [each for each in IDIOMS if each.startswith(idioms[0].split(":")[0])]
            idioms += [choose(same) + choose(("", "", "!important"))]
        shape = choose(SHAPES).replace("%<", f"{self.name('word')}<").replace("%25", "%")
        inside = [self.box(depth - 1) for _ in range(choose((0, 1, 1, 2)) if depth else 0)]
        content = " ".join([self.name("word"), *inside])
        return shape.replace("@", self.styled(idioms, RULES)).replace("$", f" {content} ")

    def secret(self):
        attributes = self.styled([self.random.choice(PLAIN_HIDING)], SURE_RULES)
        return (
            f"<div><div{attributes}>{self.name('secret')} <b>{self.name('secret')}</b></div></div>"
        )


def styled_page(seed):
    writer = _Writer(seed)
    body = "".join(f"<div>{writer.box(2)}</div>{writer.secret()}" for _ in range(3))
    writer.random.shuffle(writer.rules)
    sheet = "\n".join([writer.random.choice(ROOTS), *writer.rules])
    appear = "@keyframes appear{to{opacity:1;visibility:visible;max-height:99em}}"
    return f"<!DOCTYPE html><style>{sheet}\n{appear}</style><h1>Ferries</h1>{body}"
