package org.shardscope.engine.catalog.vindex;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code numeric_static_map}: chosen numbers get chosen ids. */
public record StaticMapFunction(Map<Long, Long> ids, SimpleFunction fallback) implements KeyFunction {
    @Override
    public int cost() {
        return 1;
    }

    @Override
    public Input input(int column) {
        return fallback.input(0) == Input.NUMBER ? Input.NUMBER : Input.BYTES;
    }

    @Override
    public byte @Nullable [] apply(List<VindexValue> values) {
        Long number = values.getFirst().unsigned();
        if (number == null) {
            return null;
        }
        Long id = ids.get(number);
        return id == null ? fallback.apply(values) : VindexFunctions.bigEndian(id, Long.BYTES);
    }
}
