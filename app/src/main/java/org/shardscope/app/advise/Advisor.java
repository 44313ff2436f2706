package org.shardscope.app.advise;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.advise.ShardingAdvice.Option;
import org.shardscope.app.advise.ShardingAdvice.TableLine;
import org.shardscope.app.advise.routing.AdvisedSchema;
import org.shardscope.app.advise.routing.ReachReport;
import org.shardscope.app.advise.routing.Statements;
import org.shardscope.app.advise.search.Candidates;
import org.shardscope.app.advise.search.DataSample;
import org.shardscope.app.advise.search.DataSampler;
import org.shardscope.app.advise.search.DumpIds;
import org.shardscope.app.advise.search.Search;
import org.shardscope.app.advise.workload.Workload;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.VSchemaCheck;
import org.shardscope.engine.catalog.VSchemaDocument;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.control.dump.Dump;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.sql.ForeignKey;

/** One run of the advisor. It blocks, and interrupting its thread ends it. */
public final class Advisor {
    private final AdvisedSchema database;
    private final Statements statements;
    private final Candidates candidates;
    private final Consumer<String> progress;
    private final Map<String, DataSample> samples = new HashMap<>();
    private final List<String> notes = new ArrayList<>();
    private final List<String> fileNotes = new ArrayList<>();
    private final Map<String, BigInteger> nextIds;
    private boolean sampled;

    public Advisor(AdvisedSchema database, Workload workload, Consumer<String> progress) {
        this.database = database;
        this.progress = progress;
        progress.accept("Parsing " + Words.count(workload.kinds().size(), "kind") + " of statement");
        statements = Statements.of(workload, database);
        candidates = new Candidates(database, statements);
        nextIds = database.counters();
    }

    /** Takes the number of rows in each table. */
    public void know(Map<String, Long> rows) {
        rows.forEach((table, count) -> keep(table, DataSample.ofSize(count)));
    }

    /** Takes what a schema file shows besides its tables. */
    public void know(Dump dump) {
        fileNotes.addAll(dump.notes());
        nextIds.putAll(DumpIds.next(dump, database));
        know(dump.rows());
    }

    private void keep(String table, DataSample sample) {
        // An empty table says nothing of how large it will be.
        if (sample.rows() > 0) {
            samples.put(table, sample);
        }
    }

    /** Reads rows of the keyspace's tables from the database of that name. A table that cannot be read is noted. */
    public void sample(ClusterClient client) throws SqlFailure {
        sampled = true;
        try (SqlSession session = client.openSession(database.keyspace())) {
            if (client.capabilities().sharded()) {
                // Or vtgate would refuse to count more than 10,000 rows.
                var _ = session.execute("SET workload = 'olap'", 0);
            }
            DataSampler sampler = new DataSampler(session, database);
            for (TableSchema table : database.tables()) {
                Statements.stopIfCancelled();
                progress.accept("Sampling " + table.name());
                try {
                    keep(table.name(), sampler.sample(table.name(), candidates.worthSampling(table)));
                    sampler.nextId(table).ifPresent(id -> nextIds.merge(table.name(), id, BigInteger::max));
                } catch (SqlFailure e) {
                    if (!session.isAlive()) {
                        throw e;
                    }
                    notes.add(table.name() + " could not be sampled: " + Words.reason(e));
                }
            }
        }
    }

    public ShardingAdvice advise(Optional<VSchemaDocument> current) {
        if (statements.routable().isEmpty() && statements.workload().executions() > 0) {
            notes.add("No statement of the workload uses the schema's tables, so there is nothing to choose keys by.");
            return new ShardingAdvice(database, statements, Optional.empty(), List.of(), List.copyOf(notes));
        }
        if (statements.routable().isEmpty()) {
            notes.add("There is no workload, so the keys were chosen from the schema alone.");
        }
        if (!sampled) {
            notes.add(
                    "No data was sampled, so the skew of keys is unknown, and a table's size is known only from the file's rows or its AUTO_INCREMENT counter.");
        }
        long oneOff = statements.routable().stream()
                .mapToLong(statement -> statement.kind().oneOff())
                .sum();
        if (oneOff > 0) {
            notes.add("The search discounted %s of migrations and bulk loads. The shares include them."
                    .formatted(Words.count(oneOff, "statement")));
        }
        notes.addAll(fileNotes);
        progress.accept("Searching for keys");
        List<Option> proposals = new Search(candidates, statements, sizes())
                .proposals(nextIds).stream()
                        .map(proposal -> judge(proposal.title(), proposal.vschemas(), proposal.addedTables()))
                        .toList();
        explainForeignKeys(proposals);
        return new ShardingAdvice(
                database,
                statements,
                current.map(given -> judge("Current VSchema", given, Map.of())),
                proposals,
                List.copyOf(notes));
    }

    /** Foreign keys are the usual reason why the best proposal shards little, or needs a change on Vitess. */
    private void explainForeignKeys(List<Option> proposals) {
        Predicate<Option> keepsThem = option -> option.findings().stream()
                .noneMatch(finding -> finding.problem() == VSchemaCheck.Problem.FOREIGN_KEY_WITHIN_SHARD);
        Option best = proposals.getFirst();
        if (!keepsThem.test(best)) {
            notes.add(
                    proposals.stream()
                                    .filter(keepsThem)
                                    .findFirst()
                                    .map(other ->
                                            "The proposal \"%s\" keeps every foreign key on Vitess, and the best does not."
                                                    .formatted(other.title()))
                                    .orElse("No proposal keeps every foreign key on Vitess.")
                            + " The local cluster keeps them. For Vitess, advise --drop-foreign-keys --out-schema writes the tables without those that would fail.");
        }
        String tied = database.tables().stream()
                .filter(table -> !table.foreignKeys().isEmpty()
                        && best.vschemas().routingRules().redirects(database.keyspace(), table.name()))
                .flatMap(table -> table.foreignKeys().stream().map(ForeignKey::parentTable))
                .distinct()
                .sorted()
                .collect(Collectors.joining(", "));
        if (!tied.isEmpty()) {
            notes.add(
                    "Tables that foreign keys tie together stay unsharded as a group (%s, and their children). If they are larger in production, give its dump or a connection to it."
                            .formatted(tied));
        }
    }

    /** The samples, and for the other tables what their counters tell. A dump that shows counters has none for an empty table. */
    private Map<String, DataSample> sizes() {
        Map<String, DataSample> sizes = new HashMap<>(samples);
        for (TableSchema table : database.tables()) {
            if (!nextIds.isEmpty() && table.columns().stream().anyMatch(Column::autoIncrement)) {
                BigInteger next = nextIds.getOrDefault(table.name(), BigInteger.ONE);
                sizes.putIfAbsent(
                        table.name(),
                        DataSample.ofSize(
                                next.min(BigInteger.valueOf(Long.MAX_VALUE)).longValue() - 1));
            }
        }
        return sizes;
    }

    private Option judge(String title, VSchemaDocument vschemas, Map<String, List<String>> addedTables) {
        progress.accept("Planning the workload: " + title);
        PlanContext context = database.under(vschemas);
        Catalog catalog = context.catalog();
        Keyspace home = catalog.keyspace(database.keyspace());
        List<TableLine> lines = new ArrayList<>();
        List<Table> tables = new ArrayList<>();
        for (TableSchema schema : database.tables()) {
            Table table = catalog.findResolved(home.name() + "." + schema.name(), home);
            table = table != null ? table : catalog.findResolved(schema.name(), home);
            lines.add(line(schema.name(), table));
            Stream.ofNullable(table).forEach(tables::add);
        }
        List<String> cautions = new ArrayList<>();
        List<VSchemaCheck.Finding> findings = database.findings(
                vschemas, addedTables.values().stream().flatMap(List::stream).toList());
        findings.forEach(finding -> cautions.add(finding.withRemedy()));
        caution(
                cautions,
                tables,
                table -> table.kind() == Table.Kind.REFERENCE && table.rule().source() == null,
                "every shard has a copy, and Vitess refuses every write to it. Load and change these tables on each shard, migrations included.");
        caution(
                cautions,
                tables,
                table -> catalog.routingRules().redirects(home.name(), table.name()),
                "the rows are in an unsharded keyspace, behind routing rules. The empty tables of the same names in %s are there for tools that list its tables. The local cluster keeps them alike; on Vitess, repeat each ALTER TABLE on its shards."
                        .formatted(home.name()));
        caution(
                cautions,
                tables,
                table -> !addedTables.isEmpty()
                        && !sampled
                        && samples.isEmpty()
                        && nextIds.isEmpty()
                        && table.autoIncrement() != null,
                "the ids in use are unknown, so the sequence starts at 1, and on Vitess would repeat them. Set its next_id above them.");
        return new Option(title, vschemas, ReachReport.of(statements, context), lines, addedTables, findings, cautions);
    }

    private static void caution(List<String> cautions, List<Table> tables, Predicate<Table> test, String text) {
        String names = tables.stream().filter(test).map(Table::name).collect(Collectors.joining(", "));
        if (!names.isEmpty()) {
            cautions.add(names + ": " + text);
        }
    }

    private TableLine line(String name, @Nullable Table table) {
        if (table == null) {
            return new TableLine(name, "(not in the VSchema)", "", "");
        }
        Optional<DataSample> sample = Optional.ofNullable(samples.get(name));
        if (table.kind() != Table.Kind.ORDINARY) {
            String size = sample.map(data -> (data.large() ? "over " : "") + Words.count(data.rows(), "row"))
                    .orElse("");
            return new TableLine(name, "(" + table.kind().name().toLowerCase(Locale.ROOT) + ")", "", size);
        }
        ColumnVindex key = table.primaryVindex();
        String lookups = table.vindexes().stream()
                .skip(1)
                .filter(vindex -> vindex.vindex() instanceof LookupVindex)
                .map(vindex -> vindex.columns().getFirst())
                .collect(Collectors.joining(", "));
        String spread = sample.filter(_ -> key.columns().size() == 1)
                .map(data -> data.columns()
                        .get(table.column(key.columns().getFirst()).name()))
                .map(values -> "%s in %s, the commonest in %s"
                        .formatted(
                                Words.count(values.distinct(), "value"),
                                Words.count(values.sampled(), "row"),
                                ShardingAdvice.percent(values.commonestShare())))
                .orElse("");
        return new TableLine(name, String.join(", ", key.columns()), lookups, spread);
    }
}
