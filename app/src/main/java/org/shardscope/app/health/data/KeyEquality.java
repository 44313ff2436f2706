package org.shardscope.app.health.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.shardscope.client.ClusterException;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.Column;

/** Turns the cells of a key into bytes that are equal when the server finds the keys equal. */
final class KeyEquality {
    private final List<UnaryOperator<byte[]>> parts = new ArrayList<>();

    /** A prefix of 0 stands for the whole column. */
    KeyEquality(ShardReader reader, Table table, List<Column> columns, List<Integer> prefixes) throws ClusterException {
        for (int i = 0; i < columns.size(); i++) {
            int prefix = prefixes.get(i);
            parts.add(reader.collation(table, columns.get(i))
                    .<UnaryOperator<byte[]>>map(
                            collation -> cell -> collation.equalityKey(start(new String(cell, UTF_8), prefix)))
                    .orElse(cell -> prefix > 0 && prefix < cell.length ? Arrays.copyOf(cell, prefix) : cell));
        }
    }

    private static String start(String text, int characters) {
        return characters == 0 || text.codePointCount(0, text.length()) <= characters
                ? text
                : text.substring(0, text.offsetByCodePoints(0, characters));
    }

    ByteBuffer of(List<byte[]> cells) {
        ByteArrayDataOutput joined = ByteStreams.newDataOutput();
        for (int i = 0; i < parts.size(); i++) {
            byte[] part = parts.get(i).apply(cells.get(i));
            joined.writeInt(part.length);
            joined.write(part);
        }
        return ByteBuffer.wrap(joined.toByteArray());
    }
}
