// Copies into `style` attributes what style sheets do to a page's text, since HTML alone loses it.
// Nothing is removed: the page editors judge these elements as they do those of a static page.
(page, document = window.document) => {
  const NO_PROSE = "script, style, noscript, template, svg, math, select, textarea, iframe";
  const OFFSETS = ["left", "right", "top", "margin-left", "margin-top"];
  const FAR = 990;
  // Carousels shift their slides by less.
  const FAR_SHIFT = 5000;
  const OFF_SCREEN = "position:absolute;left:-99999px";
  const FOLDED = "display:block;overflow:hidden;max-height:0";
  const CLEAR = "rgba(0, 0, 0, 0)";
  const WHITE = "rgb(255, 255, 255)";
  const number = Number.parseFloat;
  // A form's fields shadow its members, so this is taken from the prototype.
  const childrenOf = (node) => Reflect.get(Node.prototype, "childNodes", node);
  const { matches, boxOf, shadowOf } = page;
  const { innerWidth, innerHeight, scrollX, scrollY } = document.defaultView;
  const watchesScrolling = page.watchesScrolling();

  const isInFlow = (style) => style.position !== "absolute" && style.position !== "fixed";

  // The plain colour behind an element's text, or null where a picture or a layer may lie there.
  const backdropOf = (element, style, behind) => {
    const isLayered =
      style.position !== "static" || style.display.includes("grid") || number(style.marginTop) < 0;
    if (isLayered || style.backgroundImage !== "none" || shadowOf(element)) return null;
    if (style.backgroundColor === CLEAR) return behind;
    return style.backgroundColor.startsWith("rgb(") ? style.backgroundColor : null;
  };

  // What keeps its place below the window may show itself only while it is in view.
  const awaitsScrolling = (element, style) =>
    watchesScrolling && isInFlow(style) && boxOf(element).bottom > innerHeight * 0.75;

  const faded = (element, style) => {
    const isAnimated =
      style.animationName !== "none" ||
      (number(style.transitionDuration) > 0 && isInFlow(style)) ||
      awaitsScrolling(element, style);
    return isAnimated ? "opacity:0;transition:opacity" : "opacity:0";
  };

  const movedAway = (element, style) => {
    const offset = OFFSETS.find((name) => number(style.getPropertyValue(name)) <= -FAR);
    if (!offset) return "";
    const box = boxOf(element);
    const isOutside = box.right + scrollX <= 0 || box.bottom + scrollY <= 0 || box.left >= innerWidth;
    return isOutside ? OFF_SCREEN : "";
  };

  // The room inside the box is measured, since a size means nothing to a cell or an inline box.
  const folded = (element, style) => {
    if (!/hidden|clip/.test(style.overflow) || /^(?:inline|contents)$/.test(style.display)) return "";
    const room = (name) => Reflect.get(Element.prototype, name, element);
    return Math.min(room("clientHeight"), room("clientWidth")) <= 1 ? FOLDED : "";
  };

  // How an element hides all that it holds.
  const hidingOf = (element, style) => {
    if (style.display === "none") return "display:none";
    if (style.contentVisibility === "hidden" && style.display !== "inline") return FOLDED;
    if (!isInFlow(style) && style.clip !== "auto") return `position:absolute;clip:${style.clip}`;
    if (/^(?:inset\((?:50|100)%|circle\(0(?:px|%))/.test(style.clipPath)) return "clip-path:inset(50%)";
    const { a, b, c, d, e, f } = style.transform.startsWith("matrix") ? new DOMMatrix(style.transform) : {};
    if (Math.hypot(e, f) >= FAR_SHIFT) return OFF_SCREEN;
    const isUnseen = number(style.opacity) <= 0.05 || a * d - b * c === 0 || style.scale === "0";
    return movedAway(element, style) || folded(element, style) || (isUnseen ? faded(element, style) : "");
  };

  // How an element hides its own text. What it holds inherits this, and can undo it.
  const veilOf = (element, style, backdrop) => {
    if (style.visibility === "hidden" || style.visibility === "collapse") {
      const isDue = style.animationName !== "none" || awaitsScrolling(element, style);
      return isDue ? faded(element, style) : "visibility:hidden";
    }
    if (number(style.fontSize) <= 2) return "font-size:0";
    if (number(style.textIndent) <= -FAR) return `display:${style.display};text-indent:${style.textIndent}`;
    const ink = style.webkitTextFillColor;
    const isOutlined = style.textShadow !== "none" || number(style.webkitTextStrokeWidth) > 0;
    if (!backdrop || isOutlined || (ink !== backdrop && !/^rgba\(.*, 0\)$/.test(ink))) return "";
    return `color:${backdrop};background-color:${backdrop}`;
  };

  // Line breaks that the tags do not imply.
  const layoutOf = ({ element, style, parent, hasLines }) => {
    if (style.display !== "block" || Element.prototype.closest.call(element, "pre")) return "";
    if (hasLines && /^(?:pre|break-spaces)/.test(style.whiteSpace)) return `white-space:${style.whiteSpace}`;
    // Floats and the items of a row compute as blocks too, and break no line.
    const isOnOwnLine = style.float === "none" && isInFlow(style) && parent.style.display === "block";
    return isOnOwnLine && matches(element, "span") ? "display:block" : "";
  };

  // The page editors see no linked sheet, so they are told where one shows what the page hides.
  const shownAgain = ({ element, style, parent, veil }) => {
    if (!veil && parent.style.visibility !== style.visibility) return "visibility:visible";
    return matches(element, "[hidden], dialog:not([open])") ? `display:${style.display}` : "";
  };

  const visit = (element, parent) => {
    const style = getComputedStyle(element);
    const backdrop = backdropOf(element, style, parent.backdrop);
    return { element, style, parent, backdrop, veil: veilOf(element, style, backdrop) };
  };

  const isDark = getComputedStyle(document.documentElement).colorScheme.includes("dark");
  const root = visit(document.documentElement, { backdrop: isDark ? null : WHITE });
  const boxes = [visit(document.body, root)];
  for (const box of boxes) {
    const shadow = shadowOf(box.element);
    for (const node of [...childrenOf(box.element), ...(shadow?.childNodes ?? [])]) {
      if (node.nodeType === Node.ELEMENT_NODE) {
        if (!matches(node, NO_PROSE)) boxes.push(visit(node, box));
      } else if (node.nodeType === Node.TEXT_NODE && node.data.trim()) {
        box.hasText = true;
        box.hasLines ||= node.data.trim().includes("\n");
        box.showsText = !box.veil;
      }
    }
  }
  for (let index = boxes.length - 1; index > 0; index--) {
    const { parent, hasText, showsText } = boxes[index];
    parent.hasText ||= hasText;
    parent.showsText ||= showsText;
  }

  // All is read before anything is written, since each write would lay the page out again.
  const isVeiled = (box) => box.veil && !box.showsText;
  const marked = boxes.slice(1).filter((box) => box.hasText);
  for (const box of marked) {
    const veil = isVeiled(box) && !isVeiled(box.parent) ? box.veil : "";
    box.mark = hidingOf(box.element, box.style) || veil || shownAgain(box) || layoutOf(box);
  }
  for (const { element, mark } of marked.filter((box) => box.mark)) {
    const own = Element.prototype.getAttribute.call(element, "style");
    Element.prototype.setAttribute.call(element, "style", own ? `${own};${mark}` : mark);
  }
}
