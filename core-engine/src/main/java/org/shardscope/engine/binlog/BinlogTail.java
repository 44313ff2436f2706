package org.shardscope.engine.binlog;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.gtid.GtidSet;
import org.shardscope.engine.sql.XaStep;
import org.shardscope.engine.wire.PayloadReader;

/** Counts transactions at the end of a server's binary log from its files, which works while it is dead or frozen. */
public final class BinlogTail {
    private static final int MAGIC_LENGTH = 4;
    private static final int CHECKSUM_LENGTH = 4;

    private final GtidSet known;
    private final Set<String> countedBranches = new HashSet<>();
    private final Map<String, Long> tables = new TreeMap<>();
    private long transactions;
    private @Nullable Instant oldest;

    /** The tables of the transaction being read, or null if it is a known one. */
    private @Nullable Set<String> changed;

    private Instant began = Instant.EPOCH;

    /** Counts what is not {@code known}. */
    public BinlogTail(GtidSet known) {
        this.known = known;
    }

    /** Reads every file that a server's {@code binlog.index} names. */
    public void readAll(Path index) throws IOException {
        for (String name : Files.readAllLines(index)) {
            try {
                read(name, Files.readAllBytes(index.resolveSibling(name)));
            } catch (NoSuchFileException purged) {
                // It went after the index was read.
            }
        }
    }

    public long transactions() {
        return transactions;
    }

    /** How many of the transactions changed each table. */
    public Map<String, Long> tables() {
        return tables;
    }

    public Optional<Instant> oldest() {
        return Optional.ofNullable(oldest);
    }

    private void read(String file, byte[] log) {
        // A crash may have cut the last event short.
        for (int at = MAGIC_LENGTH; at + BinlogEvent.HEADER_LENGTH <= log.length; ) {
            int length = new PayloadReader(log)
                    .skip((long) at + BinlogEvent.LENGTH_AT)
                    .int4();
            if (length < BinlogEvent.HEADER_LENGTH || length > log.length - at) {
                break;
            }
            note(BinlogEvent.read(new PayloadReader(Arrays.copyOfRange(log, at, at + length)), file, CHECKSUM_LENGTH));
            at += length;
        }
        endTransaction();
    }

    private void note(BinlogEvent event) {
        switch (event.type()) {
            case BinlogEvent.MARIADB_GTID, BinlogEvent.MYSQL_GTID, BinlogEvent.MYSQL_TAGGED_GTID -> {
                endTransaction();
                changed = known.includes(event.gtid()) ? null : new HashSet<>();
                began = Instant.ofEpochSecond(event.seconds());
            }
            case BinlogEvent.TABLE_MAP -> {
                if (changed != null) {
                    BinlogEvent.Table table = event.table();
                    changed.add(table.schema() + "." + table.name());
                }
            }
            case BinlogEvent.QUERY -> {
                Optional<XaStep> step = XaStep.of(event.statement().sql())
                        .filter(xa -> xa.isOutcome() || xa.verb().equals("end"));
                // A two-phase commit is logged as two transactions, and counts as one.
                if (changed != null
                        && step.isPresent()
                        && !countedBranches.add(step.get().globalId())
                        && changed.isEmpty()) {
                    changed = null;
                }
            }
            default -> {}
        }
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
