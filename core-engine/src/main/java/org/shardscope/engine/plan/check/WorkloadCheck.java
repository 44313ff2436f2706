package org.shardscope.engine.plan.check;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Streams;
import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.VSchemaCheck;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.plan.check.CheckReport.Entry;
import org.shardscope.engine.plan.check.CheckReport.Issue;
import org.shardscope.engine.plan.check.CheckReport.Verdict;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.vitess.VitessVersion;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Fingerprint;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.value.SqlError;

/** Judges every statement that it is given, and counts what it finds by kind. Any threads may share it. */
public final class WorkloadCheck {
    private static final int MAX_ENTRIES = 20_000;
    private static final int MAX_KINDS_COUNTED = 200_000;
    private static final int MAX_SUBJECT_LENGTH = 4096;
    private static final int MAX_SESSIONS = 100_000;
    private static final int CACHED_CHARACTERS = 4 << 20;

    /**
     * One execution.
     *
     * @param session equal for the statements of one connection
     * @param filled the statement, with made-up values in the places of any parameters
     * @param line where it is in its file; 0 if there is no file
     * @param inTransaction true if it is known to be in one, though the check may not have seen that begin
     */
    public record Sent(
            Object session, String sql, Statement statement, Statement filled, long line, boolean inTransaction) {
        boolean hasValues() {
            return statement.equals(filled);
        }
    }

    private record Planned(Statement statement, PlanContext context) {}

    private static final class Tally {
        final Map<String, Issue> issues = new LinkedHashMap<>();
        long line;
    }

    private final VitessVersion version;
    private final Set<String> keyspacesAtStart;
    private final Cache<String, Map.Entry<Planned, Judgement>> judged = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(CACHED_CHARACTERS)
            .weigher((String sql, Map.Entry<Planned, Judgement> _) -> 200 + sql.length())
            .build();
    private final Map<String, Tally> tallies = new HashMap<>();
    private final Map<Long, Long> executions = new HashMap<>();
    private final Map<Object, SessionTrace> sessions = new HashMap<>();
    /** By table, the catalog in which it was last used, since a test may drop it again. */
    private final Map<String, Catalog> used = new HashMap<>();

    private long statements;
    private @Nullable Catalog migrated;

    public WorkloadCheck(VitessVersion version, Catalog catalog) {
        this.version = version;
        keyspacesAtStart = catalog.keyspaces().stream().map(Keyspace::name).collect(Collectors.toSet());
    }

    public void judge(Sent sent, PlanContext context) {
        Planned planned = new Planned(sent.statement(), context);
        var known = judged.getIfPresent(sent.sql());
        if (known == null || !known.getKey().equals(planned)) {
            known = Map.entry(planned, Judgement.of(sent, context, version));
            judged.put(sent.sql(), known);
        }
        count(sent, kindOf(sent.sql(), context.dialect()), known.getValue(), context);
    }

    /** Counts a statement that Vitess sends on unplanned, as on a shard that the client chose. */
    public void pass(Sent sent, PlanContext context) {
        count(sent, kindOf(sent.sql(), context.dialect()), Judgement.FINE, context);
    }

    public synchronized void unreadable(String sql, long line, Dialect dialect) {
        String kind = kindOf(sql, dialect);
        statements++;
        execute(kind);
        // A syntax error quotes its statement, so it is taken from the text that has no values.
        String near = "";
        try {
            var _ = Parser.parse(kind, dialect);
        } catch (SqlError masked) {
            near = masked.near().map(text -> " near '" + text + "'").orElse("");
        }
        note(
                kind,
                line,
                Issue.once(
                        Verdict.NOT_JUDGED,
                        "not-parsed",
                        "It cannot be read" + near + ".",
                        "Correct it, or try it on Vitess and accept it in the baseline."));
    }

    private static String kindOf(String sql, Dialect dialect) {
        String text = Fingerprint.of(sql, dialect);
        // The hash keeps long statements apart that begin alike.
        return text.length() <= MAX_SUBJECT_LENGTH
                ? text
                : "%s ... /* %016x */".formatted(text.substring(0, MAX_SUBJECT_LENGTH), hash(text));
    }

    private static long hash(String text) {
        return Hashing.murmur3_128().hashUnencodedChars(text).asLong();
    }

    private synchronized void count(Sent sent, String kind, Judgement judgement, PlanContext context) {
        statements++;
        execute(kind);
        for (Issue issue : judgement.issues()) {
            boolean first = !(tallies.get(kind) instanceof Tally tally && tally.issues.containsKey(issue.rule()));
            note(kind, sent.line(), first ? withoutValues(issue, sent.filled()) : issue);
        }
        judgement.tables().forEach(table -> used.put(table, context.catalog()));
        SessionTrace session = Objects.requireNonNullElseGet(sessions.remove(sent.session()), SessionTrace::new);
        for (SessionTrace.Found found : session.follow(sent, kind, judgement.writes())) {
            if (found.subject().startsWith(TransactionTrace.SUBJECT)) {
                execute(found.subject());
            }
            note(found.subject(), found.line(), found.issue());
        }
        if (!session.isAsNew()) {
            if (sessions.size() >= MAX_SESSIONS) {
                // Connections that closed with autocommit off.
                sessions.values().removeIf(idle -> !idle.hasWritten());
            }
            sessions.put(sent.session(), session);
        }
    }

    /** A planner's message may quote a value. */
    private static Issue withoutValues(Issue issue, Statement statement) {
        String cause = issue.cause();
        String remedy = issue.remedy();
        for (Expression.Literal literal : Rewriter.find(statement, Expression.Literal.class)) {
            String quoted = "'" + literal.value() + "'";
            cause = cause.replace(quoted, "?");
            remedy = remedy.replace(quoted, "?");
        }
        return new Issue(issue.verdict(), issue.rule(), issue.executions(), cause, remedy);
    }

    private void execute(String subject) {
        long key = hash(subject);
        if (executions.size() < MAX_KINDS_COUNTED || executions.containsKey(key)) {
            executions.merge(key, 1L, Long::sum);
        }
    }

    private void note(String subject, long line, Issue issue) {
        boolean listed = tallies.size() < MAX_ENTRIES || tallies.containsKey(subject);
        Tally tally = tallies.computeIfAbsent(
                listed ? subject : "More kinds of statement than a report holds", _ -> new Tally());
        tally.line = tally.issues.isEmpty() ? line : tally.line;
        tally.issues.merge(issue.rule(), issue, Issue::plus);
    }

    /** Has the report cover the tables as a file's own statements would leave them, too. */
    public synchronized void cover(Catalog afterChanges) {
        migrated = afterChanges;
    }

    /** With {@code allTables}, those that no statement used can fail the check too. */
    public synchronized CheckReport report(Catalog catalog, boolean allTables) {
        List<Entry> entries = new ArrayList<>();
        long transactions = 0;
        for (var counted : tallies.entrySet()) {
            List<Issue> issues = counted.getValue().issues.values().stream()
                    .sorted(Comparator.comparing(Issue::verdict))
                    .toList();
            long most = issues.stream().mapToLong(Issue::executions).max().orElseThrow();
            entries.add(new Entry(
                    counted.getKey(),
                    Math.max(most, executions.getOrDefault(hash(counted.getKey()), 0L)),
                    counted.getValue().line,
                    false,
                    issues));
            transactions += counted.getKey().startsWith(TransactionTrace.SUBJECT) ? 1 : 0;
        }
        entries.addAll(schema(catalog, allTables));
        entries.sort(Comparator.comparing(Entry::unused)
                .thenComparing(Entry::verdict)
                .thenComparingLong(entry -> -entry.executions())
                .thenComparing(Entry::subject));
        return new CheckReport(version.number(), statements, executions.size() - transactions, entries);
    }

    private List<Entry> schema(Catalog catalog, boolean allTables) {
        Map<String, Entry> entries = new HashMap<>();
        Map<String, Set<Issue>> byTable = new HashMap<>();
        for (Catalog seen : Streams.concat(Stream.of(catalog), Stream.ofNullable(migrated), used.values().stream())
                .distinct()
                .toList()) {
            for (Keyspace keyspace : seen.keyspaces()) {
                for (VSchemaCheck.Finding finding : VSchemaCheck.findings(seen, keyspace)) {
                    String name = keyspace + "." + finding.table();
                    if (seen.equals(catalog)
                            || seen.equals(migrated)
                            || (seen.equals(used.get(name)) && !has(catalog, keyspace, finding.table()))) {
                        String rule = finding.problem()
                                        .name()
                                        .toLowerCase(Locale.ROOT)
                                        .replace('_', '-')
                                + (finding.subject().isEmpty() ? "" : " " + finding.subject());
                        String cause = finding.cause();
                        byTable.computeIfAbsent(name, _ -> new LinkedHashSet<>())
                                .add(new Issue(
                                        Verdict.SCHEMA,
                                        rule,
                                        0,
                                        (cause.matches("(it|the|equal|auto_increment) .*")
                                                        ? Character.toUpperCase(cause.charAt(0)) + cause.substring(1)
                                                        : cause)
                                                + ".",
                                        finding.remedy()));
                    }
                }
                if (!keyspace.sharded()
                        && !keyspacesAtStart.contains(keyspace.name())
                        && used.keySet().stream().anyMatch(name -> name.startsWith(keyspace + "."))) {
                    entries.put(
                            keyspace.name(),
                            new Entry(
                                    "Keyspace " + keyspace,
                                    0,
                                    0,
                                    false,
                                    List.of(new Issue(
                                            Verdict.NOT_JUDGED,
                                            "unsharded-test-database",
                                            0,
                                            "It was created during the run and is not sharded, so its statements say nothing of a sharded keyspace.",
                                            "Point the tests at the sharded keyspace, and have them keep it."))));
                }
            }
        }
        byTable.forEach((name, issues) -> entries.put(
                name, new Entry("Table " + name, 0, 0, !allTables && !used.containsKey(name), List.copyOf(issues))));
        return List.copyOf(entries.values());
    }

    private static boolean has(Catalog catalog, Keyspace keyspace, String name) {
        return catalog.findKeyspace(keyspace.name()) instanceof Keyspace now
                && now.schema() instanceof Schema schema
                && (schema.tables().containsKey(name) || schema.views().containsKey(name));
    }
}
