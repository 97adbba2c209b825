// Given to the walker's clock.js by the function that it is wrapped in.
declare const seed: string;
