package org.shardscope.app.sqltext;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.AlterVSchema;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.SystemVariable;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.sql.LoadData;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.Statement.Access;
import org.shardscope.engine.sql.Statement.Setting;
import org.shardscope.engine.sql.Statement.Vexplain;

/** Lets through only what is known to be a read. */
public final class ReadOnlyRule {
    private static final Optional<String> READS = Optional.empty();
    private static final Optional<String> UNKNOWN = Optional.of("it is not known to only read");
    private static final Optional<String> LEAVES_READ_ONLY = Optional.of("it would leave read-only mode");

    /** Functions that change a sequence or a server, most of which the server's own read-only mode allows. */
    private static final Pattern CHANGING_FUNCTION = Pattern.compile("""
            (?ix) nextval | setval | sys_e(xec|val) | set_firewall_mode
            | (group_replication_(set|switch|enable|disable|reset)|asynchronous_connection_failover|keyring_key
              |version_tokens|audit_log|spider|mysql_firewall)_.*""");

    /** Variables that reach the binary log or, with a dot, Vitess's topology. */
    private static final Pattern CHANGING_VARIABLE = Pattern.compile("gtid_.*|pseudo_.*|wsrep_.*|.*\\..*");

    private ReadOnlyRule() {}

    /** Why the statement may not run on a read-only connection, as a clause. */
    public static Optional<String> objection(ParsedSql parsed) {
        Optional<String> found = asRead(parsed);
        if (found.isPresent() || !(parsed.sql().contains("/*!") || parsed.sql().contains("/*M!"))) {
            return found;
        }
        // A proxy may report an older version than the server behind it.
        Dialect dialect = parsed.dialect();
        return asRead(ParsedSql.of(parsed.sql(), new Dialect(dialect.server(), 999_999, dialect.modes())));
    }

    private static Optional<String> asRead(ParsedSql parsed) {
        if (parsed.tree().isEmpty()) {
            return Optional.of("it could not be read as one statement that only reads");
        }
        return hiddenWrite(parsed).or(() -> statement(parsed.tree().get(), parsed));
    }

    private static Optional<String> statement(Statement statement, ParsedSql parsed) {
        return switch (statement) {
            case Query _, Statement.Do _, Statement.Show _, Statement.Describe _, Statement.Use _ -> READS;
            case Statement.Commit _, Statement.Rollback _, Statement.UnlockTables _ -> READS;
            case Statement.Savepoint _, Statement.RollbackTo _, Statement.Release _ -> READS;
            case Statement.Begin begin -> begin.access() == Access.READ_WRITE ? LEAVES_READ_ONLY : READS;
            case Statement.SetTransaction set -> {
                if (isGlobal(set.scope())) {
                    yield Optional.of("it changes the whole server");
                }
                yield set.access() == Access.READ_WRITE ? LEAVES_READ_ONLY : READS;
            }
            case Statement.SetVariables set ->
                set.settings().stream()
                        .flatMap(setting -> setting(setting).stream())
                        .findFirst();
            case Statement.Explain explain ->
                explain.options().contains("analyze")
                        ? executed("EXPLAIN ANALYZE", explain.statement(), parsed)
                        : READS;
            case Vexplain vexplain ->
                executes(vexplain) ? executed("VEXPLAIN " + vexplain.kind(), vexplain.statement(), parsed) : READS;

            case Statement.WithVariables _ -> Optional.of("SET STATEMENT can lift the read-only setting");
            case Statement.Insert _, Statement.Update _, Statement.Delete _, LoadData _ ->
                Optional.of("it changes rows");
            case Statement.Ddl _ -> Optional.of("it changes the schema");
            case AlterVSchema _ -> Optional.of("it changes the VSchema");
            case Statement.NextValues _ -> Optional.of("it advances a sequence");
            case Statement.CallProcedure _ -> Optional.of("a procedure can write");
            case Statement.Kill _ -> Optional.of("it stops another session's work");
            case Statement.LockTables _ -> Optional.of("it locks tables");
            case Statement.Maintenance maintenance
            when maintenance.kind() == Statement.Maintenance.Kind.ANALYZE -> Optional.of("it writes statistics");
            case Statement.Maintenance _,
                    Statement.AlterMigration _,
                    Statement.Prepare _,
                    Statement.Execute _,
                    Statement.Deallocate _ -> UNKNOWN;
            case Statement.Other other ->
                switch (other.keyword()) {
                    case "help", "checksum", "explain" -> READS;
                    case "analyze" ->
                        parsed.wrapped().map(ReadOnlyRule::asRead).orElse(Optional.of("it writes statistics"));
                    default -> UNKNOWN;
                };
        };
    }

    public static boolean executes(Vexplain vexplain) {
        return vexplain.kind() != Vexplain.Kind.PLAN && vexplain.kind() != Vexplain.Kind.KEYS;
    }

    private static Optional<String> executed(String wrapper, Statement inner, ParsedSql parsed) {
        return statement(inner, parsed).map(reason -> wrapper + " runs its statement, and " + reason);
    }

    private static Optional<String> setting(Setting setting) {
        return switch (setting) {
            case Setting.User _ -> READS;
            case Setting.Names names -> charset(names.charset());
            case Setting.CharacterSet set -> charset(set.charset());
            case Setting.Variable(SystemVariable variable, Expression value) -> {
                if (isGlobal(variable.scope())
                        || CHANGING_VARIABLE.matcher(variable.name()).matches()) {
                    yield Optional.of("it changes more than this session");
                }
                yield switch (variable.name()) {
                    case "tx_read_only", "transaction_read_only" -> LEAVES_READ_ONLY;
                    case "character_set_client" ->
                        charset(value instanceof Expression.Literal name ? name.value() : null);
                    default -> READS;
                };
            }
        };
    }

    /** In a set such as GBK the server would see other quotes than the parser does. */
    private static Optional<String> charset(@Nullable String name) {
        return name != null && name.toLowerCase(Locale.ROOT).startsWith("utf8")
                ? READS
                : Optional.of("statements can be checked only in UTF-8");
    }

    private static boolean isGlobal(SystemVariable.Scope scope) {
        return scope != SystemVariable.Scope.SESSION && scope != SystemVariable.Scope.UNSPECIFIED;
    }

    /** Found by tokens, so that no clause of any statement is overlooked. */
    private static Optional<String> hiddenWrite(ParsedSql parsed) {
        for (int i = 0; i < parsed.lexemes().size(); i++) {
            Lexeme lexeme = parsed.lexemes().get(i);
            String next = parsed.key(i + 1);
            if (lexeme.key().equals("into") && (next.equals("outfile") || next.equals("dumpfile"))) {
                return Optional.of("it writes a file on the server");
            }
            if (lexeme.key().equals("next")
                    && next.equals("value")
                    && parsed.key(i + 2).equals("for")) {
                return Optional.of("it advances a sequence");
            }
            if (lexeme.isName()
                    && next.equals("(")
                    && CHANGING_FUNCTION.matcher(lexeme.value()).matches()) {
                return Optional.of(lexeme.value() + "() changes the server");
            }
        }
        return READS;
    }
}
