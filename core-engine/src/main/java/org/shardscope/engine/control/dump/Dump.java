package org.shardscope.engine.control.dump;

import static java.util.Objects.requireNonNullElse;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import com.google.common.io.ByteSource;
import com.google.common.io.FileBackedOutputStream;
import com.google.common.io.MoreFiles;
import com.google.common.util.concurrent.RateLimiter;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.VSchemaDocument;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.catalog.schema.SchemaScript;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.sql.ColumnSpec;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.LiteralRows;
import org.shardscope.engine.sql.ObjectKind;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.RawBytes;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.Statement.Ddl;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.SqlText;

/**
 * What one pass over a dump or a schema file has found. It keeps no row, so the file may have any size. Each failure is
 * an {@link EngineException} that names the file and the line.
 */
public final class Dump {
    /** For a file that names no database. */
    private static final String UNNAMED = "main";

    private static final Pattern HEADER_DATABASE =
            Pattern.compile("(?m)^(?:-- Host: \\S* +|-- |# )Database: +`?([^`\\r\\n]*[^`\\s])");
    private static final Pattern MARIADB_SIGN =
            Pattern.compile("(?m)^-- Server version:?\\s.*MariaDB|_uca1400_|_nopad_|\\) PERSISTENT\\b");
    private static final Pattern DUMP_PROGRAM = Pattern.compile("(?m)^-- (?:MySQL|MariaDB) dump \\d");

    private final String name;
    private final ByteSource source;
    private final DumpNotes notes = new DumpNotes();
    private final Map<String, SchemaScript> databases = new LinkedHashMap<>();
    private final Map<String, Map<String, Long>> rows = new HashMap<>();
    private final HashStream64 digest = Hashing.xxh3_64().hashStream();
    private ServerKind server = ServerKind.MYSQL;
    private String headerDatabase = "";
    private String firstDatabase = "";
    private boolean namesServer;
    private boolean awaitsLastLine;
    private boolean rollsBack;
    private long inserts;
    private long rowCount;
    private long characters;
    private @Nullable String keyspace;

    /** A cluster may run what cannot be followed offline, so this matters only to those who ask for the schema. */
    private @Nullable EngineException unfollowed;

    private Dump(String name, ByteSource source, @Nullable String keyspace) {
        this.name = name;
        this.source = source;
        this.keyspace = keyspace;
    }

    /**
     * Reads the whole file once.
     *
     * @param keyspace one of the file's databases, or a new name for its only one; null for the file's own choice
     * @param server whose SQL it is; null if the file is to tell
     */
    public static Dump read(
            Path file, @Nullable String keyspace, @Nullable ServerKind server, Consumer<String> progress) {
        return new Dump(file.toString(), rereadable(file), keyspace).scan(server, progress);
    }

    public static Dump of(String name, ByteSource source, String keyspace) {
        return new Dump(name, source, keyspace).scan(null, _ -> {});
    }

    /** A pipe gives its bytes only once. */
    private static ByteSource rereadable(Path file) {
        if (Files.isRegularFile(file) || Files.isDirectory(file)) {
            return MoreFiles.asByteSource(file);
        }
        try {
            FileBackedOutputStream copy = new FileBackedOutputStream(16 << 20, true);
            try (copy) {
                Files.copy(file, copy);
            }
            return copy.asByteSource();
        } catch (IOException e) {
            throw UserFile.failure(file.toString(), e);
        }
    }

    private Dump scan(@Nullable ServerKind given, Consumer<String> progress) {
        UserFile.read(source, name, lines -> {
            server = requireNonNullElse(
                    given, MARIADB_SIGN.matcher(lines.head()).find() ? ServerKind.MARIADB : ServerKind.MYSQL);
            Matcher header = HEADER_DATABASE.matcher(lines.head());
            headerDatabase = header.find() ? header.group(1) : "";
            firstDatabase = requireNonNullElse(keyspace, headerDatabase.isEmpty() ? UNNAMED : headerDatabase);
            namesServer = lines.head().contains("-- Server version");
            awaitsLastLine = DUMP_PROGRAM.matcher(lines.head()).find();
            lines.observe(this::see);
            RateLimiter shown = pace();
            return new DumpReader(Dialect.of(server), firstDatabase, notes, entry -> {
                        follow(entry);
                        if (shown.tryAcquire()) {
                            progress.accept(String.format(Locale.ROOT, "Reading %s: %,d rows", name, rowCount));
                        }
                    })
                    .read(name, lines);
        });
        if (awaitsLastLine) {
            notes.add("It may be cut short, as it lacks the line \"Dump completed\"", name);
        }
        return this;
    }

    private void see(String line) {
        awaitsLastLine &= !line.startsWith("-- Dump completed");
        char[] kept = new char[line.length()];
        int count = 0;
        for (int i = 0; i < kept.length; i++) {
            char c = line.charAt(i);
            if (c != ' ' && (c < '\t' || c > '\r') && c != '\uFEFF') {
                kept[count++] = c;
            }
        }
        digest.putChars(kept, 0, count);
        characters += kept.length;
    }

    private void follow(DumpEntry entry) throws IOException {
        if (awaitsLastLine && !entry.piece().ended() && entry.file().equals(name)) {
            throw new IOException("it is cut short, in the statement that starts on line "
                    + entry.piece().line());
        }
        requireUtf8(entry);
        try {
            if (entry.rows() instanceof LiteralRows given) {
                count(entry, given.table(), given.size());
                return;
            }
            switch (entry.statement() == null ? Parser.parse(entry.sql(), entry.dialect()) : entry.statement()) {
                case Statement.Insert insert ->
                    count(
                            entry,
                            insert.table().name(),
                            insert.source() instanceof Query.Values values
                                    ? values.rows().size()
                                    : 0);
                case Statement.Rollback _, Statement.Savepoint _ -> rollsBack = true;
                case Ddl ddl -> {
                    TableName first = ddl.names().isEmpty()
                            ? TableName.of(entry.database())
                            : ddl.names().getFirst();
                    String database = ddl.kind() == ObjectKind.DATABASE ? first.name() : entry.databaseOf(first);
                    databases.computeIfAbsent(database, _ -> new SchemaScript()).apply(ddl);
                }
                default -> {}
            }
        } catch (SqlError e) {
            unfollowed = requireNonNullElse(unfollowed, DumpEntry.failure(entry.place(), e));
        }
    }

    private void count(DumpEntry entry, TableName table, long count) {
        rows.computeIfAbsent(entry.databaseOf(table), _ -> new HashMap<>()).merge(table.name(), count, Long::sum);
        rowCount += count;
        inserts++;
    }

    /** A dump's mode is lenient, so a server would store a question mark for each such byte of a text. */
    private void requireUtf8(DumpEntry entry) throws IOException {
        if (!SqlText.hasRawBytes(entry.sql())) {
            return;
        }
        IntPredicate mayBeBinary = _ -> false;
        if (entry.rows() instanceof LiteralRows given) {
            List<ColumnSpec> columns = columnsOf(entry, given.table(), given.columns());
            mayBeBinary =
                    at -> entry.binary() || columns.size() != given.width() || !isText(columns.get(given.columnAt(at)));
        } else if (entry.statement() instanceof Statement.Insert insert) {
            boolean any = entry.binary()
                    || columnsOf(entry, insert.table().name(), insert.columns()).stream()
                            .anyMatch(column -> Stream.of("blob", "binary", "bit")
                                    .anyMatch(column.type().name()::endsWith));
            mayBeBinary = _ -> any;
        } else if (entry.statement() instanceof Ddl ddl && ddl.detail() instanceof CreateTable create) {
            mayBeBinary = at -> create.columns().stream()
                    .anyMatch(column -> !isText(column)
                            && column.defaultSql() instanceof String value
                            && entry.sql().startsWith(value, at));
        }
        int stray = RawBytes.firstStray(entry.sql(), entry.dialect(), mayBeBinary);
        if (stray >= 0) {
            throw TextLines.notUtf8(entry.piece().lineAt(stray));
        }
    }

    private List<ColumnSpec> columnsOf(DumpEntry entry, TableName table, List<String> listed) {
        CreateTable create = contents(entry.databaseOf(table)).tables().get(table.name());
        List<ColumnSpec> all = create == null ? List.of() : create.columns();
        return listed.isEmpty()
                ? all.stream().filter(column -> !column.invisible()).toList()
                : listed.stream()
                        .flatMap(wanted ->
                                all.stream().filter(column -> column.name().equalsIgnoreCase(wanted)))
                        .toList();
    }

    private static boolean isText(ColumnSpec column) {
        return Stream.of("char", "text", "enum", "set", "json")
                        .anyMatch(column.type().name()::endsWith)
                && !"binary".equals(column.type().charset());
    }

    /** Reads the file again, as a server of this dialect would. */
    public void replay(Dialect dialect, Consumer<DumpEntry> handler) {
        AtomicLong seen = new AtomicLong();
        UserFile.read(source, name, lines -> {
            lines.observe(line -> seen.addAndGet(line.length()));
            return new DumpReader(dialect, firstDatabase, new DumpNotes(), handler::accept).read(name, lines);
        });
        if (seen.get() != characters) {
            throw new EngineException(name + " changed while it was read. Wait until it is complete.");
        }
    }

    /** Says when it is time for another word of progress. The first comes after a wait too. */
    public static RateLimiter pace() {
        RateLimiter pace = RateLimiter.create(0.5);
        var _ = pace.tryAcquire();
        return pace;
    }

    /** Whether its heading names a server of the other kind. */
    public boolean isOfOtherKindThan(ServerKind kind) {
        return namesServer && kind != server;
    }

    public Set<String> tablesOf(String database) {
        return contents(database).tables().keySet();
    }

    public String name() {
        return name;
    }

    public ServerKind server() {
        return server;
    }

    /** Equal for files that differ only in white space or a byte order mark. */
    public String digest() {
        return HexFormat.of().toHexDigits(digest.getAsLong());
    }

    /** What was converted or left out, in sentences. */
    public List<String> notes() {
        return notes.sentences();
    }

    public boolean leftOutPrograms() {
        return !notes.under(DumpReader.PROGRAMS).isEmpty();
    }

    /** Fails unless every file that it sources is there. */
    public Dump requireWhole() {
        if (!notes.under(DumpReader.MISSING).isEmpty()) {
            throw new EngineException(
                    "There is no file for " + String.join(", ", notes.under(DumpReader.MISSING)) + ".");
        }
        return this;
    }

    /** Whether its rows are worth sending straight to the shards, where they cannot be rolled back. */
    public boolean isBulk() {
        return !rollsBack && (rowCount >= 10_000 || inserts >= 500 || characters >= 8 << 20);
    }

    public long rowCount() {
        return rowCount;
    }

    /** Those that have a table or a view, in the file's order. */
    public List<String> databases() {
        return databases.keySet().stream()
                .filter(database -> !contents(database).tables().isEmpty()
                        || !contents(database).views().isEmpty())
                .toList();
    }

    private SchemaScript contents(String database) {
        return requireNonNullElse(databases.get(database), new SchemaScript());
    }

    /** Whether the file leaves a table or view of this name in that database. */
    public boolean defines(String database, String table) {
        return contents(database).tables().containsKey(table)
                || contents(database).views().containsKey(table);
    }

    /** The file's own name for the database that becomes the keyspace. Empty if it has several, and none was chosen. */
    public Optional<String> database() {
        List<String> all = databases();
        return all.isEmpty() || all.contains(firstDatabase)
                ? Optional.of(firstDatabase)
                : Optional.of(all.getFirst()).filter(_ -> all.size() == 1);
    }

    private String chosenDatabase() {
        return database()
                .orElseThrow(() -> new EngineException("Choose one of the databases in %s with --keyspace: %s."
                        .formatted(name, String.join(", ", databases()))));
    }

    public String keyspace() {
        String chosen = chosenDatabase();
        return requireNonNullElse(keyspace, chosen);
    }

    /** The keyspace's tables and views as the file leaves them. */
    public SchemaScript schema() {
        if (unfollowed != null) {
            throw unfollowed;
        }
        if (databases().isEmpty()) {
            throw new EngineException(name + ": There is no CREATE TABLE in it.");
        }
        return contents(chosenDatabase());
    }

    /** How many rows the file inserts into each of the keyspace's tables. */
    public Map<String, Long> rows() {
        return Map.copyOf(rows.getOrDefault(chosenDatabase(), Map.of()));
    }

    /** The AUTO_INCREMENT counter that the file gives a table; 1 if none. */
    public BigInteger counter(String database, String table) {
        return contents(database).tables().get(table) instanceof CreateTable create ? create.counter() : BigInteger.ONE;
    }

    /** The keyspace that one of the file's databases becomes. */
    public String keyspaceOf(String database, VSchemaDocument vschemas) {
        return keyspace != null
                        && database().equals(Optional.of(database))
                        && !vschemas.keyspaces().containsKey(database)
                ? keyspace
                : database;
    }

    /**
     * The keyspaces in which a table is to be made, with one through which its rows can be written first. One that a
     * routing rule sends away also stays, empty, where the application looks for its definition.
     */
    public List<String> homesOf(String database, String table, VSchemaDocument vschemas) {
        String own = keyspaceOf(database, vschemas);
        String routed = vschemas.routingRules().targets().getOrDefault(own + "." + table, "");
        List<String> naming = vschemas.keyspaces().entrySet().stream()
                .filter(other ->
                        other.getValue().tables().containsKey(table) || routed.startsWith(other.getKey() + "."))
                .map(Map.Entry::getKey)
                .filter(other -> other.equals(own) || !defines(other, table))
                .toList();
        boolean stays = naming.isEmpty() || naming.contains(own) || !routed.isEmpty();
        return Stream.concat(Stream.of(own).filter(_ -> stays), naming.stream())
                .distinct()
                .toList();
    }

    /** The schema that each keyspace would have, once the file were loaded under these VSchemas. */
    public Map<String, Schema> schemas(VSchemaDocument vschemas) {
        Map<String, Schema> schemas =
                new HashMap<>(vschemas.schemas(schema().schema(), keyspaceOf(chosenDatabase(), vschemas)));
        databases().stream()
                .filter(other -> !other.equals(chosenDatabase()))
                .forEach(other -> schemas.put(other, contents(other).schema()));
        return schemas;
    }
}
