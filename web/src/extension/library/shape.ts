/** Tells whether a value from another process is a `T`. */
export type Shape<T> = (value: unknown) => value is T;
/** What a shape lets through. */
export type Of<S> = S extends Shape<infer T> ? T : never;

type Shapes = Record<string, Shape<unknown>>;
type Messages<S extends Shapes> = { [K in keyof S]: { type: K; payload: Of<S[K]> } }[keyof S];

export const text = (value: unknown): value is string => typeof value === "string";
export const number = (value: unknown): value is number => Number.isFinite(value);
export const flag = (value: unknown): value is boolean => typeof value === "boolean";
export const object = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

export function maybe<T>(shape: Shape<T>): Shape<T | null> {
  return (value): value is T | null => value === null || shape(value);
}

export function list<T>(shape: Shape<T>): Shape<T[]> {
  return (value): value is T[] => Array.isArray(value) && value.every(shape);
}

export function oneOf<const T extends string>(...choices: T[]): Shape<T> {
  return (value): value is T => choices.some((choice) => choice === value);
}

export function fields<S extends Shapes>(shapes: S): Shape<{ [K in keyof S]: Of<S[K]> }> {
  return (value): value is { [K in keyof S]: Of<S[K]> } =>
    object(value) && Object.entries(shapes).every(([name, shape]) => shape(value[name]));
}

/** A `{type, payload}` with one of these types, and that type's payload. */
export function messages<S extends Shapes>(payloads: S): Shape<Messages<S>> {
  return (value): value is Messages<S> =>
    object(value) &&
    Object.entries(payloads).some(([type, shape]) => type === value.type && shape(value.payload));
}
