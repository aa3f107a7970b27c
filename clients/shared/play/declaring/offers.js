// Making a declaration from a prompt's offers, which are all that the page knows of a game.
// Nothing here changes its input.

/** @import { DeclarePrompt, Input, Legal, Maneuver } from "../../types.js" */
/** @typedef {readonly Maneuver[]} Declaration */

/** How many of an offer's targets are tried in search of a legal one. */
const TARGETS_TRIED = 3;

/**
 * The fields that tell a labelled offer from others of its type. Each has one value, so it needs no control.
 *
 * @param {Legal} offer
 */
export const fixedIn = ({ label, fields = [] }) =>
  label ? fields.filter(({ kind, required, choices }) => kind === "choice" && required && choices?.length === 1) : [];

/** @type {(offer: Legal, maneuver: Maneuver) => boolean} */
export const covers = (offer, maneuver) =>
  offer.type === maneuver.type && fixedIn(offer).every(({ name, choices }) => valueAt(maneuver, name) === choices?.[0]);

/** @type {(prompt: DeclarePrompt, maneuver: Maneuver) => Legal | undefined} */
export const offerFor = (prompt, maneuver) => prompt.legal.find((offer) => covers(offer, maneuver));

/**
 * Whether an offer could be taken up with nothing taken away.
 *
 * @type {(offer: Legal, maneuvers: Declaration) => boolean}
 */
export const fits = (offer, maneuvers) => maneuvers.every(({ type }) => offer.combines_with?.includes(type));

/** @type {(offer: Legal, maneuvers: Declaration) => boolean} */
const isSupported = (offer, maneuvers) => offer.alone || maneuvers.some(({ type }) => offer.needs?.includes(type));

/** @param {Legal} offer */
const exampleOf = (offer) => /** @type {Declaration} */ (offer.example);

/** @param {Legal} offer */
const specimenOf = (offer) => exampleOf(offer).findLast(({ type }) => type === offer.type) ?? { type: offer.type };

/**
 * Those of the maneuvers that are on offer, and have beside them what they need.
 *
 * @type {(prompt: DeclarePrompt, maneuvers: Declaration) => Maneuver[]}
 */
export function viable(prompt, maneuvers) {
  const kept = maneuvers.filter((maneuver) => {
    const offer = offerFor(prompt, maneuver);
    return offer && isSupported(offer, maneuvers);
  });
  return kept.length < maneuvers.length ? viable(prompt, kept) : kept;
}

/**
 * The ways to add an offer to a declaration, likeliest first. What it cannot stand beside makes way, and what it cannot
 * do without comes along.
 *
 * @param {DeclarePrompt} prompt
 * @param {Declaration} maneuvers
 * @param {Legal} offer
 * @param {Declaration} [habit] what he declared last, whose targets he probably still means
 */
export function waysToAdd(prompt, maneuvers, offer, habit = []) {
  const kept = viable(
    prompt,
    maneuvers.filter(({ type }) => offer.combines_with?.includes(type)),
  );
  const isNew = (/** @type {Maneuver} */ { type }) => type === offer.type || kept.every((it) => it.type !== type);
  const added = isSupported(offer, kept) ? [specimenOf(offer)] : exampleOf(offer).filter(isNew);
  const usual = added.find(({ target }) => target)?.target;
  if (!usual) return [[...kept, ...added]];

  const targets = added.flatMap((it) => (it.target === usual ? [offerFor(prompt, it)?.targets ?? []] : []))[0];
  const alike = habit.filter((it) => added.some((one) => offerFor(prompt, one) === offerFor(prompt, it)));
  const likely = [...kept, ...alike].flatMap(({ target }) => (target && targets.includes(target) ? [target] : []));
  return [...new Set([...likely, usual, ...targets.slice(0, TARGETS_TRIED)])].map((target) => [
    ...kept,
    ...added.map((it) => (it.target === usual ? { ...it, target } : it)),
  ]);
}

/**
 * The ways for a fighter to do as another does, closest first: with his own weapon, and his own kind of attack if
 * he lacks that one.
 *
 * @param {DeclarePrompt} prompt
 * @param {Declaration} maneuvers
 * @param {DeclarePrompt} source the prompt that they answer
 */
export function waysToCopy(prompt, maneuvers, source) {
  const pairs = maneuvers.flatMap((maneuver) => {
    const offer = offerFor(prompt, maneuver) ?? counterpart(prompt, maneuver, offerFor(source, maneuver));
    return offer ? [{ offer, own: adapted(maneuver, offer) }] : [];
  });
  const lead = pairs.find(({ own }) => own.target) ?? pairs[0];
  if (!lead) return [];
  const ways = [pairs.map(({ own }) => own), [lead.own], exampleOf(lead.offer)];
  return ways.map((way) => viable(prompt, way)).filter((way) => way.some((it) => covers(lead.offer, it)));
}

/**
 * An offer that goes for the same foe, in place of one that the fighter lacks.
 *
 * @type {(prompt: DeclarePrompt, maneuver: Maneuver, lacking: Legal | undefined) => Legal | undefined}
 */
function counterpart({ legal }, { type, target }, lacking) {
  if (!target || !lacking?.alone || !lacking.target_required || !lacking.cost) return undefined;
  const aimed = legal.filter((it) => it.alone && it.cost && it.target_required && it.targets?.includes(target));
  return aimed.find((it) => it.type === type) ?? aimed[0];
}

/**
 * The offer's own example, with all of another's maneuver that the offer allows. A place on the map is never shared.
 *
 * @type {(maneuver: Maneuver, offer: Legal) => Maneuver}
 */
function adapted(maneuver, offer) {
  return inputsOf(offer).reduce((own, input) => {
    const value = valueAt(maneuver, input.name);
    return value !== undefined && input.kind !== "position" && takes(input, value)
      ? withValue(own, input.name, value)
      : own;
  }, specimenOf(offer));
}

/**
 * Whether an earlier declaration could be made again as it is.
 *
 * @type {(prompt: DeclarePrompt, maneuvers: Declaration) => boolean}
 */
export const allows = (prompt, maneuvers) =>
  maneuvers.every((maneuver) => {
    const offer = offerFor(prompt, maneuver);
    if (!offer || (maneuver.target && !offer.targets?.length)) return false;
    return inputsOf(offer).every(
      (it) => valueAt(maneuver, it.name) === undefined || takes(it, valueAt(maneuver, it.name)),
    );
  });

/**
 * An offer's fields, with its target and weapon as the first.
 *
 * @param {Legal} offer
 * @returns {Input[]}
 */
export function inputsOf({ targets = [], weapons = [], target_required, fields = [] }) {
  /** @type {Input[]} */
  const usual = [
    { name: "target", kind: "choice", choices: targets, required: target_required },
    { name: "weapon", kind: "choice", choices: weapons },
  ];
  return [...usual.filter(({ choices }) => choices?.length), ...fields];
}

/** @type {(input: Input, value: any) => boolean} */
function takes({ kind, choices = [], most }, value) {
  if (kind === "choice") return choices.includes(value);
  if (kind === "choices")
    return value.length <= (most || Infinity) && value.every((/** @type {any} */ it) => choices.includes(it));
  return kind !== "number" || value <= (most ?? Infinity);
}

/**
 * @param {Maneuver} maneuver
 * @param {string} path such as `part`, or `situation.surprise`
 */
export function valueAt(maneuver, path) {
  const [outer, inner] = path.split(".");
  return (inner ? maneuver[outer]?.[inner] : maneuver[outer]) ?? undefined;
}

/**
 * A copy with one field changed. `undefined` leaves the field out.
 *
 * @template {Record<string, any>} T
 * @param {T} holder
 * @param {string} path
 * @param {unknown} value
 * @returns {T}
 */
export function withValue(holder, path, value) {
  const [outer, inner] = path.split(".");
  const { [outer]: old, ...rest } = holder;
  const part = inner ? withValue(old ?? {}, inner, value) : value;
  const isEmpty = inner ? !Object.keys(Object(part)).length : part === undefined;
  return /** @type {T} */ (isEmpty ? rest : { ...holder, [outer]: part });
}
