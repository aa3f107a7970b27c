// A list that the user adds to and removes from, and where the focus goes when he does.

import { html, useLayoutEffect, useRef, useState } from "../../shared/vendor/preact.js";

/** @param {{ what: string, onClick: () => void }} props */
export function Remove({ what, onClick }) {
  // The second half of a double click would land on the next item's button.
  const once = (/** @type {MouseEvent} */ { detail }) => detail < 2 && onClick();
  return html`<button type="button" class="quiet remover" aria-label="Remove ${what}" onClick=${once}>×</button>`;
}

/**
 * Offers to bring back the item that was last removed.
 *
 * @template T
 * @param {{ list: { removed: T | undefined, putBack: () => void }, nameOf: (item: T) => string }} props
 */
export const PutBack = ({ list: { removed, putBack }, nameOf }) =>
  removed &&
  html`<p class="hint">
    ${nameOf(removed)} was removed. <button type="button" class="quiet link" onClick=${putBack}>Put back</button>
  </p>`;

/**
 * @template T
 * @typedef {{ item: T, isNew: boolean, onChange: (item: T) => void, onRemove: () => void }} ItemProps
 */

/**
 * Adds, changes and removes the items of a list. After a removal the focus goes to the `adder`.
 *
 * @template {{ key: string }} T
 * @param {T[]} items
 * @param {(items: T[]) => void} onItems
 */
export function useItems(items, onItems) {
  const newest = useRef("");
  const adder = useRef(/** @type {HTMLElement | null} */ (null));
  const [gone, setGone] = useState(/** @type {{ item: T, index: number } | null} */ (null));
  return {
    adder,
    removed: gone?.item,
    putBack() {
      if (gone) onItems(items.toSpliced(gone.index, 0, gone.item));
      setGone(null);
      adder.current?.focus({ preventScroll: true });
    },
    /** @param {T} item */
    add(item, takesFocus = true) {
      newest.current = takesFocus ? item.key : "";
      setGone(null);
      onItems([...items, item]);
    },
    /** @type {(item: T) => ItemProps<T>} */
    propsOf: (item) => ({
      item,
      isNew: item.key === newest.current,
      onChange: (changed) => onItems(items.map((it) => (it === item ? changed : it))),
      onRemove() {
        setGone({ item, index: items.indexOf(item) });
        onItems(items.filter((it) => it !== item));
        adder.current?.focus({ preventScroll: true });
      },
    }),
  };
}

/**
 * A ref for an element whose first input takes the focus, if the element `isNew`.
 *
 * @param {boolean} isNew
 */
export function useFocus(isNew) {
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => void (isNew && element.current?.querySelector("input")?.focus()), []);
  return element;
}
