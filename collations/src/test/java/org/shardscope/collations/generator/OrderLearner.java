package org.shardscope.collations.generator;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.shardscope.collations.server.Repertoire;
import org.shardscope.collations.server.Server;
import org.shardscope.collations.table.CodeTable;
import org.shardscope.collations.table.TableFile;
import org.shardscope.collations.table.Weights;

/**
 * Some East Asian collations compare otherwise than their weight strings do. This tries a few orders, and keeps the
 * first in which {@code STRCMP} agrees on every pair of neighbours, and so on every pair.
 */
final class OrderLearner {
    /** Past this lie only gb18030's supplementary characters, which would make the search slow. */
    private static final int CODE_LIMIT = 0x30000;

    private final Server server;
    private final Repertoire repertoire;
    private final String collation;

    OrderLearner(Server server, Repertoire repertoire, String collation) {
        this.server = server;
        this.repertoire = repertoire;
        this.collation = collation;
    }

    TableFile learn(TableFile weights) {
        CodeTable table = CodeTable.EMPTY.with(weights.runs(), List.of());
        if (agrees(table::weights)) {
            return weights;
        }
        List<IntFunction<int[]>> wideOrders = List.of(
                code -> byBytes(code, value -> value),
                code -> byBytes(code, value -> value < 0x80 ? table.value(value) : value),
                code -> afterNarrow(table.weights(code)));
        for (IntFunction<int[]> wideOrder : wideOrders) {
            IntFunction<int[]> order = code -> code > 0xFF ? wideOrder.apply(code) : table.weights(code);
            if (agrees(order)) {
                Runs runs = new Runs();
                Arrays.stream(repertoire.codes()).forEach(code -> runs.add(code, order.apply(code)));
                return new TableFile("", runs.toList(), List.of());
            }
        }
        throw new IllegalStateException("no known order fits " + collation);
    }

    private int[] byBytes(int code, IntUnaryOperator weightOfByte) {
        byte[] bytes = repertoire.bytes(code);
        int value = IntStream.range(0, bytes.length)
                .reduce(0, (sum, i) -> sum << 8 | weightOfByte.applyAsInt(bytes[i] & 0xFF));
        return bytes.length < 4
                ? new int[] {Weights.of(value, bytes.length)}
                : new int[] {Weights.of(value >>> 16, 2), Weights.of(value & 0xFFFF, 2)};
    }

    /** A wide character whose capital is ASCII still follows all the narrow ones. */
    private static int[] afterNarrow(int[] weights) {
        return Weights.width(weights[0]) == 1 ? new int[] {Weights.of(0x8000 | Weights.value(weights[0]), 2)} : weights;
    }

    private boolean agrees(IntFunction<int[]> order) {
        List<Integer> sorted = Arrays.stream(repertoire.codes())
                .filter(code -> code < CODE_LIMIT)
                .boxed()
                .sorted((a, b) -> Arrays.compare(order.apply(a), order.apply(b)))
                .toList();
        String columns = "a VARCHAR(1) COLLATE %s, b VARCHAR(1) COLLATE %1$s, same BOOL".formatted(collation);
        String pairs = server.load(columns, sorted.size() - 1, id -> {
            int a = sorted.get(id);
            int b = sorted.get(id + 1);
            boolean same = Arrays.equals(order.apply(a), order.apply(b));
            return Server.hex(repertoire.bytes(a)) + "," + Server.hex(repertoire.bytes(b)) + "," + same;
        });
        boolean agrees = server.list("SELECT MIN(STRCMP(a, b) = same - 1) FROM " + pairs, row -> row.getBoolean(1))
                .getFirst();
        server.drop(pairs);
        return agrees;
    }
}
