package org.shardscope.engine.control.dump;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Target;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.DdlDetail;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.sql.LiteralRows;
import org.shardscope.engine.sql.ObjectKind;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Script;
import org.shardscope.engine.sql.SqlEdit;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.Statement.Ddl;
import org.shardscope.engine.sql.Statement.Setting;
import org.shardscope.engine.sql.TableOptions;
import org.shardscope.engine.tablet.replicaset.TabletSettings;
import org.shardscope.engine.value.SqlError;

/** Goes through a dump and the files that it sources. It leaves out what only one server can run, and converts the rest. */
final class DumpReader {
    static final String PROGRAMS = "Left out, as each would see only one shard";
    static final String MISSING = "Left out, as there is no such file";
    private static final String SERVER = "Left out, as the cluster manages its servers and accounts";
    private static final int MAX_DEPTH = 16;

    private static final Set<String> SERVER_COMMANDS = Set.of(
            "change",
            "start",
            "stop",
            "reset",
            "purge",
            "flush",
            "grant",
            "revoke",
            "install",
            "uninstall",
            "create",
            "alter",
            "execute",
            "drop",
            "set");
    private static final Set<String> GATEWAY_GLOBALS = Set.of("transaction_mode", "store");

    interface Handler {
        void accept(DumpEntry entry) throws IOException;
    }

    private final ScriptReader script;
    private final DumpNotes notes;
    private final Handler handler;
    private String database;
    private int depth;

    DumpReader(Dialect dialect, String database, DumpNotes notes, Handler handler) {
        script = new ScriptReader(dialect);
        this.database = database;
        this.notes = notes;
        this.handler = handler;
    }

    Void read(String file, TextLines lines) throws IOException {
        script.read(lines, piece -> {
            if (Script.sourcedFile(piece.text()) instanceof String sourced) {
                source(sourced, file, piece.line());
            } else {
                take(file, piece);
            }
        });
        return null;
    }

    /** The client looks in the folder where it runs, which is usually the script's. */
    private void source(String name, String from, long line) throws IOException {
        if (depth == MAX_DEPTH) {
            throw new IOException("line " + line + " sources " + name + " without end");
        }
        Optional<Path> file;
        try {
            file = Stream.of(Path.of(from).resolveSibling(name), Path.of(name))
                    .filter(Files::isRegularFile)
                    .findFirst();
        } catch (InvalidPathException e) {
            file = Optional.empty();
        }
        if (file.isEmpty()) {
            notes.add(MISSING, "source %s (%s, line %d)".formatted(name, from, line));
            return;
        }
        String path = file.get().toString();
        depth++;
        UserFile.read(file.get(), lines -> read(path, lines));
        depth--;
    }

    private void take(String file, ScriptReader.Piece piece) throws IOException {
        Dialect dialect = script.dialect();
        LiteralRows rows = LiteralRows.of(piece.text(), dialect);
        Statement statement = rows == null ? parse(piece.text()) : null;
        if (statement instanceof Statement.Use use) {
            database = requireNonNullElse(Target.parse(use.target()).keyspace(), "");
        }
        String subject = statement instanceof Ddl ddl
                        && ddl.kind() == ObjectKind.DATABASE
                        && !ddl.names().isEmpty()
                ? ddl.names().getFirst().name()
                : database;
        if (isServersOwn(subject) && !(statement instanceof Statement.SetVariables)) {
            notes.add(SERVER, "the database " + subject);
            return;
        }
        if (statement == null && rows == null && isProgram(new SqlEdit(piece.text(), dialect))) {
            notes.add(PROGRAMS, "the program on line " + piece.line());
            return;
        }
        String sql = statement == null ? piece.text() : converted(statement, piece);
        if (sql != null) {
            Statement parsed = sql.equals(piece.text()) ? statement : parse(sql);
            handler.accept(new DumpEntry(file, piece, dialect, script.isBinary(), database, sql, rows, parsed));
        }
    }

    /** For what cannot be parsed, as when it was written in another sql_mode. */
    private static boolean isProgram(SqlEdit edit) {
        return edit.key(0).equals("if")
                || (edit.key(0).equals("create")
                        && Stream.of(ObjectKind.values())
                                .filter(kind -> edit.indexOf(kind.toString()) < edit.size())
                                .min(Comparator.comparing(kind -> edit.indexOf(kind.toString())))
                                .filter(ObjectKind::hasBody)
                                .isPresent());
    }

    private static boolean isServersOwn(String database) {
        return Catalog.isSystemSchema(database) || database.equals(TabletSettings.SIDECAR);
    }

    private @Nullable Statement parse(String sql) {
        try {
            return Parser.parse(sql, script.dialect());
        } catch (SqlError unreadable) {
            return null;
        }
    }

    /** Null to leave the statement out. */
    private @Nullable String converted(Statement statement, ScriptReader.Piece piece) {
        SqlEdit edit = new SqlEdit(piece.text(), script.dialect());
        String where = " (line " + piece.line() + ")";
        switch (statement) {
            case Statement.LockTables _, Statement.UnlockTables _ -> {}
            case Statement.CallProcedure call -> notes.add(PROGRAMS, "CALL " + call.procedure() + where);
            case Statement.Other other when SERVER_COMMANDS.contains(other.keyword()) -> notes.add(SERVER, title(edit));
            case Statement.SetVariables set -> {
                List<Setting> kept = set.settings().stream().filter(this::keeps).toList();
                return kept.isEmpty()
                        ? null
                        : kept.equals(set.settings()) ? piece.text() : Printer.print(new Statement.SetVariables(kept));
            }
            case Ddl ddl
            when ddl.kind() != ObjectKind.DATABASE && !ddl.kind().belongsInKeyspace() -> {
                if (ddl.action() == Ddl.Action.CREATE || ddl.action() == Ddl.Action.CREATE_OR_REPLACE) {
                    int name = edit.indexOf(ddl.kind().toString()) + 1;
                    name += edit.key(name).equals("if") ? 3 : 0;
                    name += edit.key(name + 1).equals(".") ? 2 : 0;
                    notes.add(PROGRAMS, ddl.kind() + " " + edit.word(name).value() + where);
                }
            }
            case Ddl ddl -> {
                return definition(ddl, edit);
            }
            default -> {
                // A statement for a later server is empty. The others belong to sequences and roles, which were left
                // out.
                return edit.size() == 0
                                || edit.key(1).equals("setval")
                                || edit.key(3).equals("current_role")
                        ? null
                        : piece.text();
            }
        }
        return null;
    }

    /** Such as CREATE USER. A dump may have hundreds of one kind, and what follows is an account's name. */
    private static String title(SqlEdit edit) {
        String object = edit.key(0).equals("grant") || edit.key(0).equals("revoke")
                ? ""
                : edit.key(edit.key(1).equals("or") ? 3 : 1);
        return (edit.key(0) + " " + object).strip().toUpperCase(Locale.ROOT);
    }

    private boolean keeps(Setting setting) {
        if (!(setting instanceof Setting.Variable(Expression.SystemVariable variable, Expression _))) {
            return true;
        }
        if (variable.scope() == Expression.SystemVariable.Scope.SESSION
                || variable.scope() == Expression.SystemVariable.Scope.UNSPECIFIED) {
            return !variable.name().equals("sql_log_bin") && !variable.name().startsWith("gtid_");
        }
        if (!GATEWAY_GLOBALS.contains(variable.name())) {
            notes.add(SERVER, "SET GLOBAL " + variable.name());
        }
        return GATEWAY_GLOBALS.contains(variable.name());
    }

    private @Nullable String definition(Ddl ddl, SqlEdit edit) {
        switch (ddl.detail()) {
            case DdlDetail.CreateView _ -> {
                int definer = edit.indexOf("definer");
                if (definer < edit.indexOf("view") && edit.key(definer + 1).equals("=")) {
                    int user = definer + 2;
                    boolean hasHost = edit.word(user + 1).kind() == Lexeme.Kind.VARIABLE;
                    edit.replace(
                            definer, user + (hasHost ? 1 : edit.key(user + 1).equals("(") ? 2 : 0), "");
                    notes.add(
                            "Views whose DEFINER is now the cluster's account",
                            ddl.names().getFirst().name());
                }
            }
            case CreateTable create -> toInnoDb(ddl, create.options(), edit);
            case DdlDetail.AlterTable alter -> {
                if (edit.key(edit.size() - 1).equals("keys")) {
                    return null;
                }
                toInnoDb(ddl, alter.options(), edit);
            }
            case null, default -> {}
        }
        return edit.sql();
    }

    /** The options of the other engines go too, as InnoDB refuses them. */
    private void toInnoDb(Ddl ddl, TableOptions options, SqlEdit edit) {
        List<String> others = options.engines().stream()
                .filter(engine -> !engine.equalsIgnoreCase("InnoDB"))
                .toList();
        if (others.isEmpty()) {
            return;
        }
        notes.add(
                "Converted to InnoDB",
                "%s (%s)".formatted(ddl.names().getFirst().name(), others.getFirst()));
        for (int i = 0; i < edit.size(); i++) {
            int value = edit.valueAfter(i);
            if (edit.key(i).equals("engine") && others.contains(edit.word(value).value())) {
                edit.replace(value, value, "InnoDB");
            } else if (edit.key(i).equals("row_format") && value > i + 1) {
                edit.replace(value, value, "DYNAMIC");
            } else if (Set.of("page_checksum", "transactional").contains(edit.key(i)) && value > i + 1) {
                edit.replace(i, value, "");
            }
        }
    }
}
