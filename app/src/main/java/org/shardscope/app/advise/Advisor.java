package org.shardscope.app.advise;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.advise.ShardingAdvice.Option;
import org.shardscope.app.advise.ShardingAdvice.TableLine;
import org.shardscope.app.advise.routing.AdvisedSchema;
import org.shardscope.app.advise.routing.ReachReport;
import org.shardscope.app.advise.routing.Statements;
import org.shardscope.app.advise.search.Candidates;
import org.shardscope.app.advise.search.DataSample;
import org.shardscope.app.advise.search.DataSampler;
import org.shardscope.app.advise.search.Search;
import org.shardscope.app.advise.workload.Workload;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.VSchemaDocument;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.plan.context.PlanContext;

/** One run of the advisor. It blocks, and interrupting its thread ends it. */
public final class Advisor {
    private final AdvisedSchema database;
    private final Statements statements;
    private final Candidates candidates;
    private final Consumer<String> progress;
    private final Map<String, DataSample> samples = new HashMap<>();
    private final List<String> notes = new ArrayList<>();
    private boolean sampled;

    public Advisor(AdvisedSchema database, Workload workload, Consumer<String> progress) {
        this.database = database;
        this.progress = progress;
        progress.accept("Parsing " + Words.count(workload.kinds().size(), "kind") + " of statement");
        statements = Statements.of(workload, database);
        candidates = new Candidates(database, statements);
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
                    DataSample sample = sampler.sample(table.name(), candidates.worthSampling(table));
                    // An empty table says nothing of how large it will be.
                    if (sample.rows() > 0) {
                        samples.put(table.name(), sample);
                    }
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
        if (statements.routable().isEmpty()) {
            notes.add("No statement of the workload uses the schema's tables, so there is nothing to choose keys by.");
            return new ShardingAdvice(database, statements, Optional.empty(), List.of(), List.copyOf(notes));
        }
        if (!sampled) {
            notes.add("No data was sampled, so the skew of keys and the size of reference tables are unknown.");
        }
        progress.accept("Searching for keys");
        List<Option> proposals = new Search(candidates, statements, samples)
                .proposals().stream()
                        .map(proposal ->
                                judge(proposal.title(), database.under(proposal.vschema()), proposal.addedTables()))
                        .toList();
        return new ShardingAdvice(
                database,
                statements,
                current.map(given -> judge("Current VSchema", database.under(given), List.of())),
                proposals,
                List.copyOf(notes));
    }

    private Option judge(String title, PlanContext context, List<String> addedTables) {
        progress.accept("Planning the workload: " + title);
        Keyspace keyspace = context.catalog().keyspace(database.keyspace());
        List<TableLine> tables = database.tables().stream()
                .map(table -> line(table.name(), keyspace.findTable(table.name())))
                .toList();
        return new Option(
                title,
                keyspace.vschema(),
                ReachReport.of(statements, context),
                tables,
                addedTables,
                database.cautions(context, addedTables));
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
