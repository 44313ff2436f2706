package org.shardscope.engine.tablet;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the end of a server's binary log from its files, which works while the server is dead or frozen. */
final class BinlogTail {
    private static final int HEADER = 19;
    private static final int TYPE_AT = 4;
    private static final int LENGTH_AT = 9;
    private static final int QUERY = 2;
    private static final int TABLE_MAP = 19;
    private static final int MYSQL_GTID = 33;
    private static final int MARIADB_GTID = 162;

    private static final Pattern XA_STEP = Pattern.compile("\0XA (END|COMMIT|ROLLBACK) (X'\\p{XDigit}*')");

    private final Gtids known;
    private final Set<String> countedBranches = new HashSet<>();
    private final Map<String, Long> tables = new TreeMap<>();
    private long transactions;
    private @Nullable Instant oldest;
    /** The tables of the transaction being read, or null if it is a known one. */
    private @Nullable Set<String> changed;

    private Instant began = Instant.EPOCH;

    private BinlogTail(Gtids known) {
        this.known = known;
    }

    /** The transactions in the primary's files that are beyond a candidate's reach. */
    static PromotionLoss beyond(Election.Standing candidate, boolean safe, Tablet primary) {
        BinlogTail tail = new BinlogTail(candidate.reach());
        Path data = primary.keeper().folder().data();
        FileWork.perform("read the primary's binary log", () -> {
            for (String name : Files.readAllLines(data.resolve("binlog.index"))) {
                tail.read(data.resolve(name));
            }
        });
        return new PromotionLoss(
                candidate.tablet().spec().alias(),
                safe,
                tail.transactions,
                tail.tables,
                Optional.ofNullable(tail.oldest));
    }

    private void read(Path file) throws IOException {
        ByteBuffer log;
        try {
            log = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
        } catch (NoSuchFileException purged) {
            return;
        }
        // The file starts with four magic bytes, and a crash may have cut its last event short.
        for (int at = 4; at + HEADER <= log.limit(); at += log.getInt(at + LENGTH_AT)) {
            int length = log.getInt(at + LENGTH_AT);
            if (length < HEADER || length > log.limit() - at) {
                break;
            }
            event(log, at);
        }
        endTransaction();
    }

    private void event(ByteBuffer log, int at) {
        int body = at + HEADER;
        switch (Byte.toUnsignedInt(log.get(at + TYPE_AT))) {
            case MARIADB_GTID -> begin(String.valueOf(log.getInt(body + 8)), log.getLong(body), log.getInt(at));
            case MYSQL_GTID -> {
                UUID source =
                        new UUID(Long.reverseBytes(log.getLong(body + 1)), Long.reverseBytes(log.getLong(body + 9)));
                begin(source.toString(), log.getLong(body + 17), log.getInt(at));
            }
            case TABLE_MAP -> {
                int schema = body + 8;
                int table = schema + Byte.toUnsignedInt(log.get(schema)) + 2;
                if (changed != null) {
                    changed.add(name(log, schema) + "." + name(log, table));
                }
            }
            case QUERY -> {
                Matcher step =
                        XA_STEP.matcher(StandardCharsets.ISO_8859_1.decode(log.slice(at, log.getInt(at + LENGTH_AT))));
                // A two-phase commit is logged as two transactions, and counts as one.
                if (changed != null && step.find() && !countedBranches.add(step.group(2)) && changed.isEmpty()) {
                    changed = null;
                }
            }
            default -> {}
        }
    }

    private static String name(ByteBuffer log, int at) {
        return StandardCharsets.UTF_8
                .decode(log.slice(at + 1, Byte.toUnsignedInt(log.get(at))))
                .toString();
    }

    private void begin(String source, long number, int epochSecond) {
        endTransaction();
        changed = known.contains(source, number) ? null : new HashSet<>();
        began = Instant.ofEpochSecond(Integer.toUnsignedLong(epochSecond));
    }

    private void endTransaction() {
        if (changed != null && !changed.equals(Set.of("_vt.heartbeat"))) {
            transactions++;
            oldest = requireNonNullElse(oldest, began);
            changed.forEach(table -> tables.merge(table, 1L, Long::sum));
        }
        changed = null;
    }
}
