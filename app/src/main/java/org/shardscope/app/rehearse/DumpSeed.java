package org.shardscope.app.rehearse;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.shardscope.app.advise.Advisor;
import org.shardscope.app.advise.ShardingAdvice;
import org.shardscope.app.advise.Sources;
import org.shardscope.app.advise.routing.AdvisedSchema;
import org.shardscope.app.advise.workload.Workload;
import org.shardscope.app.ui.Words;
import org.shardscope.engine.catalog.RoutingRules;
import org.shardscope.engine.catalog.VSchemaDocument;
import org.shardscope.engine.control.dump.Dump;
import org.shardscope.engine.control.topology.Seed;
import org.shardscope.engine.control.topology.SeedSource;
import org.shardscope.engine.service.EngineException;

/** A cluster from a dump, under the given VSchema or else the advisor's best. */
public final class DumpSeed implements SeedSource {
    /** What the user has named. The keyspace is by default the dump's database. */
    public record Inputs(Path dump, Optional<Path> workload, Optional<Path> vschema, Optional<String> keyspace) {}

    private final Inputs inputs;
    private final Consumer<String> progress;
    private String keyspace = "";
    private Optional<ShardingAdvice> advice = Optional.empty();

    public DumpSeed(Inputs inputs, Consumer<String> progress) {
        this.inputs = inputs;
        this.progress = progress;
    }

    @Override
    public Seed seed() {
        Seed given = expected();
        Dump dump = requireNonNull(given.dump()).requireWhole();
        if (inputs.vschema().isPresent() && inputs.workload().isEmpty()) {
            return given;
        }
        try {
            ShardingAdvice found = advise(dump, inputs.vschema().map(_ -> given.vschemas()));
            advice = Optional.of(found);
            return new Seed(keyspace, found.options().getFirst().vschemas(), dump, true, Map.of());
        } catch (IOException | CancellationException e) {
            throw new EngineException(Words.reason(e), e);
        }
    }

    /** The advisor is not asked again, as a later release may choose otherwise. */
    @Override
    public Seed expected() {
        Dump dump = read(inputs.keyspace());
        VSchemaDocument vschemas = new VSchemaDocument(Map.of(), RoutingRules.NONE);
        if (inputs.vschema().isPresent()) {
            Path file = inputs.vschema().get();
            VSchemaDocument named = Seed.readVSchemas(file, keyspace);
            if (inputs.keyspace().isEmpty()
                    && !named.keyspaces().containsKey(keyspace)
                    && named.home().isPresent()) {
                dump = read(named.home());
            }
            vschemas = Seed.requireKeyspace(named, keyspace, file);
        }
        return new Seed(keyspace, vschemas, dump, true, Map.of());
    }

    private Dump read(Optional<String> name) {
        progress.accept("Reading " + inputs.dump());
        Dump dump = Dump.read(inputs.dump(), name.orElse(null), null, progress);
        if (dump.databases().isEmpty()) {
            throw new EngineException(inputs.dump() + ": There is no CREATE TABLE in it.");
        }
        keyspace = dump.keyspace();
        return dump;
    }

    private ShardingAdvice advise(Dump dump, Optional<VSchemaDocument> given) throws IOException {
        AdvisedSchema schema = Sources.schema(dump);
        Workload workload = new Workload("dump", List.of(), 0);
        if (inputs.workload().isPresent()) {
            progress.accept("Reading " + inputs.workload().get());
            workload = Sources.workload(inputs.workload().get(), Optional.empty(), schema.dialect());
        }
        progress.accept(given.isPresent() ? "Planning the workload" : "Choosing a VSchema");
        Advisor advisor = new Advisor(schema, workload, _ -> {});
        advisor.know(dump.rows());
        ShardingAdvice found = advisor.advise(given);
        if (found.options().isEmpty()) {
            throw new IOException("No statement of the workload uses the dump's tables. Give another, or none.");
        }
        return found;
    }

    /** Known once the dump has been read. */
    String keyspace() {
        return keyspace;
    }

    /** Its first option is the cluster's VSchema. Empty if the advisor has not been asked. */
    public Optional<ShardingAdvice> advice() {
        return advice;
    }
}
