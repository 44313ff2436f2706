package org.shardscope.app.advise.workload;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Fingerprint;

/** Counts statements by kind, in bounded memory. When it is full the rarest kinds go, and only their number stays. */
final class WorkloadTally {
    static final int MAX_KINDS = 20_000;
    private static final long MAX_CHARACTERS = 32 << 20;

    /** Values can decide a route, as when all the rows of an INSERT have one key, so one statement is too few. */
    private static final int SAMPLES = 5;

    /** A longer statement is a batch, for which its fingerprint stands in. */
    private static final int MAX_SAMPLE_LENGTH = 16 << 10;

    private static final class Counted {
        final String text;
        final long line;
        final List<String> samples = new ArrayList<>(1);
        long executions;

        Counted(String text, long line) {
            this.text = text;
            this.line = line;
        }

        long characters() {
            return text.length() + samples.stream().mapToLong(String::length).sum();
        }
    }

    private final Dialect dialect;
    private final Map<String, Counted> kinds = new LinkedHashMap<>();

    /** Seeded, so that one log always gives one report. */
    private final SplittableRandom random = new SplittableRandom(1);

    private final OneOffs oneOffs;

    private long characters;
    private long unlisted;

    WorkloadTally(Dialect dialect) {
        this.dialect = dialect;
        oneOffs = new OneOffs(dialect);
    }

    void add(WorkloadEntry logged) {
        String text = Fingerprint.of(logged.sql(), dialect);
        oneOffs.add(text, logged.connection());
        add(text, logged.sql(), logged.line(), 1, logged.filled());
    }

    void add(String sql, long line) {
        add(sql, line, 1, () -> sql);
    }

    void add(String sql, long line, long executions, Supplier<String> sample) {
        add(Fingerprint.of(sql, dialect), sql, line, executions, sample);
    }

    private void add(String text, String sql, long line, long executions, Supplier<String> sample) {
        if (text.isEmpty() || text.equals(";")) {
            return;
        }
        Counted kind = kinds.get(text);
        if (kind == null) {
            kind = new Counted(text, line);
            kinds.put(text, kind);
            characters += text.length();
        }
        kind.executions += executions;
        long slot = kind.samples.size() < SAMPLES ? kind.samples.size() : random.nextLong(kind.executions);
        if (slot < SAMPLES) {
            String kept = sql.length() > MAX_SAMPLE_LENGTH ? kind.text : sample.get();
            if (slot == kind.samples.size()) {
                kind.samples.add("");
            }
            characters += kept.length() - kind.samples.set((int) slot, kept).length();
        }
        while (kinds.size() > MAX_KINDS || characters > MAX_CHARACTERS) {
            dropRarerHalf();
        }
    }

    void addUnlisted(long executions) {
        unlisted += executions;
    }

    Workload finish(String source) {
        return new Workload(
                source,
                byFrequency().stream()
                        .map(kind -> new Workload.Kind(
                                kind.text,
                                kind.executions,
                                Math.min(kind.executions, oneOffs.executionsOf(kind.text)),
                                List.copyOf(kind.samples),
                                kind.line))
                        .toList(),
                unlisted);
    }

    private void dropRarerHalf() {
        List<Counted> all = byFrequency();
        for (Counted kind : all.subList(all.size() / 2, all.size())) {
            kinds.remove(kind.text);
            characters -= kind.characters();
            unlisted += kind.executions;
        }
    }

    private List<Counted> byFrequency() {
        return kinds.values().stream()
                .sorted(Comparator.comparingLong(kind -> -kind.executions))
                .toList();
    }
}
