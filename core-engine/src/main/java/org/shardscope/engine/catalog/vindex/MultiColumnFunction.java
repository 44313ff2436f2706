package org.shardscope.engine.catalog.vindex;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code multicol}: the first bytes of each column's own id, joined. */
public record MultiColumnFunction(List<SimpleFunction> parts, List<Integer> widths) implements KeyFunction {
    @Override
    public int cost() {
        return parts.stream().mapToInt(SimpleFunction::cost).sum();
    }

    @Override
    public int columnCount() {
        return parts.size();
    }

    @Override
    public Input input(int column) {
        return parts.get(column).input(0);
    }

    @Override
    public byte @Nullable [] apply(List<VindexValue> values) {
        ByteArrayOutputStream id = new ByteArrayOutputStream(Long.BYTES);
        for (int i = 0; i < values.size(); i++) {
            byte[] part = parts.get(i).apply(values.get(i));
            if (part == null) {
                return null;
            }
            boolean last = i == parts.size() - 1;
            id.writeBytes(Arrays.copyOf(part, last ? Math.min(part.length, widths.get(i)) : widths.get(i)));
        }
        return id.toByteArray();
    }

    @Override
    public byte @Nullable [] prefix(List<VindexValue> leading) {
        return apply(leading);
    }
}
