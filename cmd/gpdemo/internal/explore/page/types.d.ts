// What the page and the server send each other. The Go types of the same names say what each field means.

export interface Lesson {
  x: number[];
  y: number[];
  family: string;
  size: number;
  width: number;
  kernel: string;
  params: Record<string, number>;
  alpha: number;
  beta: number;
  flatBias: boolean;
  evidence: boolean;
  pointer: number;
}

export interface Space {
  mean: number[];
  lower: number[];
  upper: number[];
  draws: number[][];
}

export interface Lecture {
  alpha: number;
  beta: number;
  width: number;
  params: { name: string; value: number; signed: boolean }[];
  weightSpace: Space;
  functionSpace: Space;
  difference: number;
  basis: number[][];
  weightMean: number[];
  weightSD: number[];
  priorCov: number[][];
  posteriorCov: number[][];
  pointer: number;
  equivalent: number[];
  rowWeights: number[];
  sum: number;
  logEvidence: number;
  bySize: { total: number; fit: number; factor: number }[];
  command: string;
  program: string;
}

export interface Input {
  name: string;
  isDate: boolean;
  levels: string[] | null;
  low: number;
  high: number;
  whole: boolean;
  start: number;
  share: number;
  shared: boolean;
  seen: number[] | null;
}

export interface WhatIf {
  inputs: Input[];
  outputs: string[];
  classes: string[] | null;
  exposure: string;
  rows: number;
  y: number[] | null;
  output: number[] | null;
}

export interface Question {
  values: number[];
  slices: number[];
  output: number;
}

export interface Curve {
  x: number[];
  mean: (number | null)[];
  lower: (number | null)[];
  upper: (number | null)[];
  chances: number[][] | null;
}

export interface Reply {
  at: Curve;
  slices: Curve[];
  far: string;
}
