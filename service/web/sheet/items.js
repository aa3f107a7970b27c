// A list that the user adds to and removes from, and where the focus goes when he does.

import { html, useLayoutEffect, useRef } from "../../shared/vendor/preact.js";

/** @param {{ what: string, onClick: () => void }} props */
export const Remove = ({ what, onClick }) =>
  html`<button type="button" class="quiet remove" aria-label="Remove ${what}" onClick=${onClick}>×</button>`;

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
  return {
    adder,
    /** @param {T} item */
    add(item, takesFocus = true) {
      newest.current = takesFocus ? item.key : "";
      onItems([...items, item]);
    },
    /** @type {(item: T) => ItemProps<T>} */
    propsOf: (item) => ({
      item,
      isNew: item.key === newest.current,
      onChange: (changed) => onItems(items.map((it) => (it === item ? changed : it))),
      onRemove() {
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
