package org.shardscope.engine.catalog.vindex;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A region's number, then the {@code hash} of an id. The columns are (region, id) for {@code region_experimental},
 * and (id, name) for {@code region_json}, which has {@code regions} to number the names.
 */
public record RegionFunction(int regionBytes, @Nullable Map<String, Long> regions) implements KeyFunction {
    @Override
    public int cost() {
        return 1;
    }

    @Override
    public int columnCount() {
        return 2;
    }

    @Override
    public Input input(int column) {
        return regions != null && column == 1 ? Input.BYTES : Input.NUMBER;
    }

    @Override
    public byte @Nullable [] apply(List<VindexValue> values) {
        Long region = regions == null
                ? values.getFirst().unsigned()
                : regions.get(new String(values.getLast().bytes(), UTF_8));
        Long id = values.get(regions == null ? 1 : 0).unsigned();
        if (region == null || id == null) {
            return null;
        }
        return ByteBuffer.allocate(regionBytes + Long.BYTES)
                .put(VindexFunctions.bigEndian(region, regionBytes))
                .put(VindexFunctions.des(id))
                .array();
    }

    @Override
    public byte @Nullable [] prefix(List<VindexValue> leading) {
        if (regions != null) {
            return new byte[0];
        }
        Long region = leading.getFirst().unsigned();
        return region == null ? null : VindexFunctions.bigEndian(region, regionBytes);
    }
}
