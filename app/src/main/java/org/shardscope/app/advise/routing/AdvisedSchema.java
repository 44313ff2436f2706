package org.shardscope.app.advise.routing;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.RoutingRules;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.catalog.VSchemaCheck;
import org.shardscope.engine.catalog.VSchemaDocument;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.catalog.schema.SchemaScript;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.value.SqlError;

/** The tables to be sharded, which become one keyspace. */
public final class AdvisedSchema {
    /** The planner's shards. A statement's reach is judged from how it is routed, so their number does not matter. */
    private static final int SHARDS = 2;

    private final String keyspace;
    private final ServerKind server;
    private final Schema schema;
    private final Schema planned;
    private final Map<String, CreateTable> definitions;
    private final Set<String> namedCollations;

    private AdvisedSchema(String keyspace, ServerKind server, Schema schema, Map<String, CreateTable> definitions) {
        this.keyspace = keyspace;
        this.server = server;
        this.schema = schema;
        this.definitions = definitions;
        namedCollations = definitions.values().stream()
                .flatMap(AdvisedSchema::collationsIn)
                .collect(Collectors.toSet());
        planned = Schema.of(
                schema.tables().values().stream().map(this::asVitessSeesIt).toList(),
                schema.views().values());
    }

    private static Stream<String> collationsIn(CreateTable create) {
        List<Lexeme> words = Lexeme.scan(create.sql(), create.dialect()).stream()
                .filter(word -> !word.key().equals("="))
                .toList();
        return IntStream.range(1, words.size())
                .filter(i -> words.get(i - 1).key().equals("collate"))
                .mapToObj(i -> words.get(i).value().toLowerCase(Locale.ROOT));
    }

    /**
     * The local engine is warier than Vitess: it refuses some cascades, and does not route by text whose equal values
     * could hash apart. Plans here must be Vitess's, and {@link #findings} tell of both risks.
     */
    private TableSchema asVitessSeesIt(TableSchema table) {
        String exact = server == ServerKind.MARIADB ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin";
        List<Column> columns = table.columns().stream()
                .map(column -> TypeFamily.of(column) != TypeFamily.TEXT
                        ? column
                        : new Column(
                                column.name(),
                                column.columnType(),
                                exact,
                                column.defaultSql(),
                                column.generatedSql(),
                                column.traits()))
                .toList();
        return new TableSchema(table.name(), columns, table.keys(), List.of(), false, table.collation());
    }

    public static AdvisedSchema of(SchemaScript script, String keyspace, ServerKind server) {
        if (script.tables().isEmpty()) {
            throw SqlError.general("There is no CREATE TABLE in it");
        }
        return new AdvisedSchema(keyspace, server, script.schema(), script.tables());
    }

    public static Dialect dialectOf(ServerKind server) {
        return Dialect.of(server);
    }

    public String keyspace() {
        return keyspace;
    }

    public Dialect dialect() {
        return dialectOf(server);
    }

    public Schema schema() {
        return schema;
    }

    /** By table, as each ends up. */
    public Map<String, CreateTable> definitions() {
        return definitions;
    }

    /** If the schema does not name a column's collation, that is a default, which differs from server to server. */
    public boolean names(String collation) {
        return namedCollations.contains(collation);
    }

    /** In name order. */
    public List<TableSchema> tables() {
        return List.copyOf(new TreeMap<>(schema.tables()).values());
    }

    public TableSchema table(String name) {
        return Objects.requireNonNull(schema.tables().get(name), name);
    }

    /** The name may be in any case. */
    public Optional<Column> column(String table, String name) {
        return Stream.ofNullable(schema.tables().get(table))
                .flatMap(known -> known.columns().stream())
                .filter(column -> column.isNamed(name))
                .findFirst();
    }

    /** By table, the next AUTO_INCREMENT value, where its definition gives one. */
    public Map<String, BigInteger> counters() {
        Map<String, BigInteger> counters = new HashMap<>();
        definitions.forEach((table, create) -> counters.put(table, create.counter()));
        counters.values().removeIf(counter -> counter.compareTo(BigInteger.ONE) <= 0);
        return counters;
    }

    /** What would no longer hold as on one server, once the tables that the VSchemas add exist. */
    public List<VSchemaCheck.Finding> findings(VSchemaDocument vschemas, List<String> addedTables) {
        Map<String, TableSchema> all = new HashMap<>(schema.tables());
        all.putAll(
                SchemaScript.parse(String.join(";\n", addedTables), dialect()).tables());
        Catalog catalog = catalog(vschemas, new Schema(all, schema.views()));
        return catalog.keyspaces().stream()
                .flatMap(each -> VSchemaCheck.findings(catalog, each).stream())
                .toList();
    }

    /** Those of one table, whose parents the VSchemas place too. */
    public List<VSchemaCheck.Finding> findings(VSchemaDocument vschemas, String table) {
        Catalog catalog = catalog(vschemas, schema);
        return VSchemaCheck.findings(
                catalog, catalog.findTable(null, table, keyspace).keyspace(), table(table));
    }

    private Catalog catalog(VSchemaDocument vschemas, Schema tables) {
        return vschemas.toCatalog(server, SHARDS, vschemas.schemas(tables, keyspace));
    }

    public PlanContext under(VSchema vschema) {
        return under(new VSchemaDocument(Map.of(keyspace, vschema), RoutingRules.NONE));
    }

    public PlanContext under(VSchemaDocument vschemas) {
        return PlanContext.offline(catalog(vschemas, planned), keyspace);
    }
}
