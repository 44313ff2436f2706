package org.shardscope.app.collation.migration;

import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.shardscope.app.ui.Words;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.schema.TableStructure.Column;
import org.shardscope.client.schema.TableStructure.Index;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.TextRows;
import org.shardscope.engine.sql.TableOptions;

/** Finds the keys and rows that a wider character set would take past the limits of the table's engine and row format. */
final class Widths {
    private static final int MOST_ROW_BYTES = 65_535;
    private static final int MOST_KEY_BYTES = 3072;
    private static final int MOST_BYTES_OF_AN_OLD_KEY_PART = 767;
    private static final Map<String, Integer> KEY_BYTES_OF_ENGINE =
            Map.of("myisam", 1000, "aria", 2300, "memory", MOST_KEY_BYTES);

    private final TableConversion conversion;
    private final TableStructure table;
    private final InnoDb server;
    private final String engine;
    private final String format;

    /** The server's settings. A table that names no row format is rebuilt in the default one. */
    record InnoDb(int pageBytes, String defaultFormat) {
        static InnoDb of(SqlSession session) throws SqlFailure {
            List<String> row = TextRows.read(
                            session, "SELECT @@global.innodb_page_size, @@global.innodb_default_row_format")
                    .getFirst();
            return new InnoDb(Integer.parseInt(row.get(0)), row.get(1));
        }
    }

    Widths(TableConversion conversion, InnoDb server) {
        this.conversion = conversion;
        this.server = server;
        table = conversion.table();
        TableOptions options = conversion.definition().options();
        engine = options.value("engine").orElse("innodb");
        format = options.value("row_format")
                .orElse(options.find("key_block_size").isPresent() ? "compressed" : server.defaultFormat())
                .toUpperCase(Locale.ROOT);
    }

    void report() {
        if (conversion.changed().stream().noneMatch(conversion::changesCharacterSet)) {
            return;
        }
        if (!engine.equals("innodb") && !KEY_BYTES_OF_ENGINE.containsKey(engine)) {
            conversion
                    .findings()
                    .addUnchecked("%s has the engine %s, whose limits Shardscope does not know."
                            .formatted(table.name(), engine));
            return;
        }
        table.keys().stream()
                .filter(key -> key.btree() || engine.equals("memory"))
                .forEach(this::key);
        if (conversion.definition().options().partitioned()
                && table.uniqueKeys().stream().anyMatch(key -> !key.btree())) {
            conversion
                    .findings()
                    .addUnchecked(
                            table.name()
                                    + " is partitioned, and has a unique key by hash. ALTER fails if that becomes a B-tree which lacks a column of the partitioning.");
        }
        // MariaDB keeps a hidden hash for each unique key that is too long for a B-tree.
        long hashes =
                9 * table.uniqueKeys().stream().filter(key -> !key.btree()).count();
        long bytes = hashes
                + nullBytes()
                + table.columns().stream().mapToLong(this::rowBytes).sum();
        if (bytes > MOST_ROW_BYTES) {
            conversion.obstacle(
                    "A row of %s would take %s, more than a server allows, so ALTER fails or changes a column's type."
                            .formatted(table.name(), Words.count(bytes, "byte")));
        } else if (engine.equals("innodb")) {
            page();
        }
    }

    private boolean hasOldFormat() {
        return engine.equals("innodb") && (format.equals("COMPACT") || format.equals("REDUNDANT"));
    }

    private void key(Index key) {
        LongSummaryStatistics parts = key.parts().stream()
                .mapToLong(part -> table.column(part.column())
                        .map(column -> bytes(column, part.prefix() > 0 ? part.prefix() : column.length()))
                        .orElse(0L))
                .summaryStatistics();
        int most = KEY_BYTES_OF_ENGINE.getOrDefault(engine, Math.min(MOST_KEY_BYTES, server.pageBytes() * 3 / 16));
        if (parts.getSum() > most) {
            conversion.obstacle(
                    "The key %s of %s would take %s, more than the %s of %s, so ALTER fails or changes the key."
                            .formatted(
                                    key.name(),
                                    table.name(),
                                    Words.count(parts.getSum(), "byte"),
                                    Words.whole(most),
                                    conversion.definition().options().engines().getFirst()));
        } else if (hasOldFormat() && parts.getMax() > MOST_BYTES_OF_AN_OLD_KEY_PART) {
            conversion
                    .findings()
                    .addObstacle(
                            "A column of the key %s of %s would take %s, more than the 767 of ROW_FORMAT=%s, so ALTER fails or changes the key. DYNAMIC has room for it."
                                    .formatted(key.name(), table.name(), Words.count(parts.getMax(), "byte"), format));
            conversion.needDynamicRows();
        }
    }

    /** Two rows must fit a page, but for what long values keep elsewhere. */
    private void page() {
        long most = Math.min(server.pageBytes() / 2 - 67, 16_382);
        long bytes = pageBytes(hasOldFormat());
        String tooLong = "A row of %s could take %s of a page, where InnoDB has %s, so ALTER or a later write may fail."
                .formatted(table.name(), Words.count(bytes, "byte"), Words.whole(most));
        if (format.equals("COMPRESSED")) {
            conversion.findings().addUnchecked(table.name() + " is compressed, and its rows may no longer fit a page.");
        } else if (pageBytes(false) > most) {
            conversion.obstacle(tooLong);
        } else if (bytes > most) {
            conversion.findings().addObstacle(tooLong + " ROW_FORMAT=DYNAMIC has room for it.");
            conversion.needDynamicRows();
        }
    }

    /** A value that may be long leaves a pointer in the page, and in the old formats its first 768 bytes. */
    private long pageBytes(boolean oldFormat) {
        long header = 5 + 13 + 6 + (oldFormat ? 2L * (table.columns().size() + 3) : nullBytes());
        return header
                + table.columns().stream()
                        .filter(column -> column.generation()
                                .filter(how -> how.startsWith("virtual"))
                                .isEmpty())
                        .mapToLong(column -> {
                            long bytes = isLarge(column) ? Integer.MAX_VALUE : bytes(column, column.length());
                            boolean varies = column.isText() || column.type().startsWith("var");
                            if (bytes <= 255) {
                                return bytes + (varies ? 1 : 0);
                            }
                            return 2
                                    + (table.inPrimaryKey(column)
                                            ? Math.min(bytes, MOST_KEY_BYTES)
                                            : oldFormat ? Math.min(bytes, 788) : 39);
                        })
                        .sum();
    }

    private long nullBytes() {
        return Math.ceilDiv(table.columns().stream().filter(Column::nullable).count(), 8);
    }

    private static boolean isLarge(Column column) {
        return Stream.of("text", "blob", "json", "geometry").anyMatch(column.type()::endsWith);
    }

    /** A row holds only a pointer to a TEXT or a BLOB, and a length before a VARCHAR. */
    private long rowBytes(Column column) {
        long bytes = bytes(column, column.length());
        return isLarge(column) ? 12 : bytes + (!column.type().startsWith("var") ? 0 : bytes > 255 ? 2 : 1);
    }

    private long bytes(Column column, long length) {
        List<String> arguments = conversion.spec(column).type().arguments();
        IntUnaryOperator argument = index -> index < arguments.size() ? Integer.parseInt(arguments.get(index)) : 0;
        return switch (column.type()) {
            case "tinyint", "year" -> 1;
            case "smallint" -> 2;
            case "mediumint", "date" -> 3;
            case "int", "float", "inet4" -> 4;
            case "bigint", "double" -> 8;
            case "uuid", "inet6" -> 16;
            case "enum" -> arguments.size() > 255 ? 2 : 1;
            case "set" -> arguments.size() > 32 ? 8 : Math.ceilDiv(arguments.size(), 8);
            case "bit" -> Math.ceilDiv(argument.applyAsInt(0), 8);
            case "time" -> 3 + Math.ceilDiv(argument.applyAsInt(0), 2);
            case "timestamp" -> 4 + Math.ceilDiv(argument.applyAsInt(0), 2);
            case "datetime" -> 5 + Math.ceilDiv(argument.applyAsInt(0), 2);
            case "decimal" -> packed(argument.applyAsInt(0) - argument.applyAsInt(1)) + packed(argument.applyAsInt(1));
            default ->
                column.isText() ? length * conversion.target().characterSet().maxBytesPerCharacter() : length;
        };
    }

    /** Nine digits take four bytes. */
    private static long packed(int digits) {
        return digits / 9 * 4L + Math.ceilDiv(digits % 9, 2);
    }
}
