package org.shardscope.app.advise;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.advise.routing.AdvisedSchema;
import org.shardscope.app.advise.workload.Workload;
import org.shardscope.app.advise.workload.WorkloadEntry;
import org.shardscope.app.advise.workload.WorkloadFormat;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.routing.RoutingRuleAdmin;
import org.shardscope.client.admin.schema.VSchemas;
import org.shardscope.client.schema.SchemaInspector;
import org.shardscope.client.sql.ServerIdentity;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.RoutingRules;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.catalog.VSchemaDocument;
import org.shardscope.engine.catalog.VSchemaException;
import org.shardscope.engine.catalog.schema.SchemaScript;
import org.shardscope.engine.control.dump.Dump;
import org.shardscope.engine.control.dump.UserFile;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.value.SqlError;

/** Reads the advisor's inputs from files and connections. A failure's message names the input and the cause. */
public final class Sources {
    private Sources() {}

    public static AdvisedSchema schema(Path file, String keyspace, Optional<ServerKind> server) throws IOException {
        return schema(dump(file, keyspace, server, _ -> {}));
    }

    /** With no {@code keyspace}, it is the dump's own database. */
    public static Dump dump(
            Path file, @Nullable String keyspace, Optional<ServerKind> server, Consumer<String> progress)
            throws IOException {
        return checked(() -> Dump.read(file, keyspace, server.orElse(null), progress));
    }

    public static AdvisedSchema schema(Dump dump) throws IOException {
        try {
            return checked(() -> AdvisedSchema.of(dump.schema(), dump.keyspace(), dump.server()));
        } catch (SqlError mistake) {
            throw new IOException(dump.name() + ": " + mistake.getMessage(), mistake);
        }
    }

    /** The tables and views of a database or keyspace, but for Vitess's sequences. */
    public static AdvisedSchema schema(ClusterClient client, String database) throws ClusterException {
        StringBuilder script = new StringBuilder();
        try (SqlSession session = client.openSession(database)) {
            SchemaInspector inspector = new SchemaInspector(session);
            for (SchemaInspector.Listed table : inspector.list()) {
                String definition = inspector.definition(table.name());
                if (!definition.contains("'vitess_sequence'")) {
                    script.append(definition).append(";\n");
                }
            }
            ServerKind server = serverOf(session);
            return AdvisedSchema.of(SchemaScript.of(script.toString(), Dialect.of(server)), database, server);
        } catch (SqlError mistake) {
            throw new ClusterException("The schema of " + database + ": " + mistake.getMessage(), mistake);
        }
    }

    private static ServerKind serverOf(SqlSession session) throws ClusterException {
        return ServerIdentity.of(session).isMariaDb() ? ServerKind.MARIADB : ServerKind.MYSQL;
    }

    /** The engine's failures are unchecked, and their messages are whole. */
    private static <T> T checked(Supplier<T> reading) throws IOException {
        try {
            return reading.get();
        } catch (EngineException unreadable) {
            throw new IOException(unreadable.getMessage(), unreadable);
        }
    }

    private static String text(Path file) throws IOException {
        return checked(() -> UserFile.read(file));
    }

    public static Workload workload(Path file, Optional<WorkloadFormat> format, Dialect dialect) throws IOException {
        return fileOrInput(file, lines -> WorkloadFormat.read(lines, format, dialect));
    }

    /** Hands on every statement of a workload in order, and says what kind of file it was. */
    public static String read(Path file, Optional<WorkloadFormat> format, Dialect dialect, Consumer<WorkloadEntry> sink)
            throws IOException {
        return fileOrInput(file, lines -> WorkloadFormat.read(lines, format, dialect, sink));
    }

    private static <T> T fileOrInput(Path file, UserFile.Reading<T> reading) throws IOException {
        return checked(() -> file.toString().equals("-")
                ? UserFile.read(System.in, "standard input", reading)
                : UserFile.read(file, reading));
    }

    /** One keyspace's VSchema, which gets the name {@code keyspace}, or several with their own names. */
    public static VSchemaDocument vschemas(Path file, String keyspace) throws IOException {
        try {
            return VSchemaDocument.parse(text(file), keyspace);
        } catch (VSchemaException mistake) {
            throw new IOException(file + ": " + mistake.getMessage(), mistake);
        }
    }

    /** The keyspace that an application connects to: the one that the user has named, if any. */
    public static String keyspaceIn(VSchemaDocument document, Path file, @Nullable String named) {
        var names = document.keyspaces().keySet();
        return Optional.ofNullable(named)
                .or(document::home)
                .filter(names::contains)
                .orElseThrow(() -> new IllegalArgumentException("Choose one of the keyspaces in %s with --keyspace: %s."
                        .formatted(file, String.join(", ", names))));
    }

    /** Empty if the keyspace is not sharded. */
    public static Optional<VSchemaDocument> vschemas(ClusterClient client, String keyspace) throws ClusterException {
        Map<String, VSchema> all = new TreeMap<>();
        for (var known : new VSchemas(client).all().entrySet()) {
            try {
                all.put(known.getKey(), VSchema.of(known.getValue()));
            } catch (VSchemaException unusable) {
                // Another keyspace matters only if it holds a sequence or a lookup table, and then the report says so.
                if (known.getKey().equals(keyspace)) {
                    throw new ClusterException("The VSchema of " + keyspace + ": " + unusable.getMessage(), unusable);
                }
            }
        }
        RoutingRules rules;
        try {
            rules = RoutingRules.of(new RoutingRuleAdmin(client).read());
        } catch (VSchemaException unusable) {
            throw new ClusterException("The routing rules: " + unusable.getMessage(), unusable);
        }
        return Optional.ofNullable(all.get(keyspace))
                .filter(VSchema::sharded)
                .map(_ -> new VSchemaDocument(all, rules));
    }
}
