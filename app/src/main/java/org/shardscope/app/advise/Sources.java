package org.shardscope.app.advise;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import org.shardscope.app.advise.routing.AdvisedSchema;
import org.shardscope.app.advise.workload.Workload;
import org.shardscope.app.advise.workload.WorkloadFormat;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.schema.VSchemas;
import org.shardscope.client.schema.SchemaInspector;
import org.shardscope.client.sql.ServerIdentity;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.RoutingRules;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.catalog.VSchemaDocument;
import org.shardscope.engine.catalog.VSchemaException;
import org.shardscope.engine.control.topology.UserFile;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.value.SqlError;

/** Reads the advisor's inputs from files and connections. A failure's message names the input and the cause. */
public final class Sources {
    private Sources() {}

    public static AdvisedSchema schema(Path file, String keyspace, Optional<ServerKind> server) throws IOException {
        try {
            String script = text(file);
            return AdvisedSchema.parse(script, keyspace, server.orElseGet(() -> AdvisedSchema.serverOf(script)));
        } catch (SqlError mistake) {
            throw new IOException(file + ": " + mistake.getMessage(), mistake);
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
            return AdvisedSchema.parse(script.toString(), database, serverOf(session));
        } catch (SqlError mistake) {
            throw new ClusterException("The schema of " + database + ": " + mistake.getMessage(), mistake);
        }
    }

    private static ServerKind serverOf(SqlSession session) throws ClusterException {
        return ServerIdentity.of(session).isMariaDb() ? ServerKind.MARIADB : ServerKind.MYSQL;
    }

    private static String text(Path file) throws IOException {
        try {
            return UserFile.read(file);
        } catch (UserFile.TooLarge large) {
            throw new IOException(
                    "%s is larger than %s MB. Dump it with --no-data.".formatted(file, UserFile.MAX_MEGABYTES), large);
        } catch (RuntimeException unreadable) {
            throw new IOException(unreadable.getMessage(), unreadable);
        }
    }

    /** A file whose name ends in .gz is unpacked as it is read. */
    public static Workload workload(Path file, Optional<WorkloadFormat> format, Dialect dialect) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return WorkloadFormat.read(file.toString().endsWith(".gz") ? new GZIPInputStream(in) : in, format, dialect);
        } catch (NoSuchFileException e) {
            throw new IOException("There is no file " + file + ".", e);
        } catch (IOException e) {
            String reason = e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
            throw new IOException("Cannot read " + file + ": " + reason, e);
        }
    }

    /** One keyspace's VSchema, which gets the name {@code keyspace}, or several with their own names. */
    public static VSchemaDocument vschemas(Path file, String keyspace) throws IOException {
        try {
            return VSchemaDocument.parse(text(file), keyspace);
        } catch (VSchemaException mistake) {
            throw new IOException(file + ": " + mistake.getMessage(), mistake);
        }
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
        return Optional.ofNullable(all.get(keyspace))
                .filter(VSchema::sharded)
                .map(_ -> new VSchemaDocument(all, RoutingRules.NONE));
    }
}
