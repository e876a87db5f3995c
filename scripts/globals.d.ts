// Idiomorph is loaded by a classic script tag.
declare const Idiomorph: typeof import("idiomorph").Idiomorph;
