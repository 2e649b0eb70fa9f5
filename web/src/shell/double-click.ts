// The first half of a double click often changes what is under the pointer: a row leaves its list and the next one
// moves up, or a dialog opens or closes. The second half would then press something that the user has never seen.
// This guard drops such a click before any handler gets it, for the whole app.

const doubleClickMilliseconds = 500;
const doubleClickPixels = 24;

let first: { control: Element | null; click: MouseEvent } | undefined;
let lastClickTime = 0;
let isTouch = false;

/** A label passes its click on to its field, so the two count as one control. */
function controlAt(target: EventTarget | null) {
  const control = target instanceof Element ? target.closest("a, button, input, label, summary") : null;
  return control instanceof HTMLLabelElement ? control.control : control;
}

/** Browsers count a mouse's clicks in `detail`, but not all of them count taps. Rows get the stricter test too. */
function isRepeat(click: MouseEvent, earlier: MouseEvent, control: Element) {
  if (click.detail > 1) return true;
  const isSoon = click.timeStamp - lastClickTime < doubleClickMilliseconds;
  const isNear = Math.hypot(click.clientX - earlier.clientX, click.clientY - earlier.clientY) < doubleClickPixels;
  const isUnderEarlier = control.contains(document.elementFromPoint(earlier.clientX, earlier.clientY));
  return isSoon && isNear && isUnderEarlier && (isTouch || control.closest("li") !== null);
}

/** A row's button acts on its record, which once is enough for. */
const mayRepeat = (control: Element) =>
  control === first?.control && !control.matches(".row button, .ranking li button");

function guard(click: MouseEvent) {
  // A key or a script made it.
  if (click.detail === 0) return;
  const control = controlAt(click.target);
  if (first && control && !mayRepeat(control) && isRepeat(click, first.click, control)) {
    click.preventDefault();
    click.stopImmediatePropagation();
  } else {
    first = { control, click };
  }
  lastClickTime = click.timeStamp;
}

export function startDoubleClickGuard() {
  const notePointer = (event: PointerEvent) => {
    isTouch = event.pointerType === "touch";
  };
  addEventListener("pointerdown", notePointer, { capture: true });
  addEventListener("click", guard, { capture: true });
}
