import type { Input, Rig, Stream } from "rigstream";
import { useStream } from "rigstream/react";
import { expectTypeOf } from "vitest";

declare const time: Input<number>;
declare const timeOrNull: Stream<number> | null;
declare const loading: Rig | undefined;

// A stream that is always there gives a value that is always there.
expectTypeOf(useStream(time)).toEqualTypeOf<number>();
expectTypeOf(useStream(time, (seconds) => seconds.toFixed())).toEqualTypeOf<string>();

expectTypeOf(useStream(null)).toEqualTypeOf<null>();
expectTypeOf(useStream(undefined)).toEqualTypeOf<undefined>();
expectTypeOf(useStream(null, () => 1)).toEqualTypeOf<number | null>();
expectTypeOf(useStream(timeOrNull)).toEqualTypeOf<number | null>();
expectTypeOf(useStream(loading?.time)).toEqualTypeOf<number | undefined>();
expectTypeOf(useStream(loading ? timeOrNull : undefined)).toEqualTypeOf<number | null | undefined>();

// `select` never gets the missing value.
expectTypeOf(useStream(timeOrNull, (seconds) => seconds.toFixed())).toEqualTypeOf<string | null>();
expectTypeOf(useStream(loading?.bone("foot"), ({ tail }) => tail[1] < 5)).toEqualTypeOf<boolean | undefined>();

// The value's type may be named.
expectTypeOf(useStream<number>(time)).toEqualTypeOf<number>();
expectTypeOf(useStream<number>(null)).toEqualTypeOf<number | null | undefined>();
expectTypeOf(useStream<number, string>(timeOrNull, String)).toEqualTypeOf<string | null | undefined>();

// @ts-expect-error A plain value is no stream.
useStream(5);
