package org.shardscope.engine.plan.vitess;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Assign;
import org.shardscope.engine.sql.Expression.Call;
import org.shardscope.engine.sql.Expression.KeywordCall;
import org.shardscope.engine.sql.Expression.SystemVariable;
import org.shardscope.engine.sql.Expression.Windowed;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.sql.Node;
import org.shardscope.engine.sql.ObjectKind;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.SetOperation;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.SelectItem.Item;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.Statement.Ddl;
import org.shardscope.engine.sql.Statement.Insert;

/** What Vitess cannot read, whichever keyspace a statement is for. */
final class SyntaxRules {
    /**
     * A run of tokens, in which ^ is the statement's start, ? is any token and a bar parts choices.
     *
     * @param instead empty if it is simply to be left out
     */
    private record Phrase(List<List<String>> tokens, VitessRule rule, String name, String instead) {
        Phrase(String tokens, VitessRule rule, String name, String instead) {
            this(
                    Stream.of(tokens.split(" ", -1))
                            .map(choices -> List.of(choices.split("\\|", -1)))
                            .toList(),
                    rule,
                    name,
                    instead);
        }

        boolean startsAt(List<String> keys, int start) {
            for (int i = 0; i < tokens.size(); i++) {
                if (start + i >= keys.size()
                        || !(tokens.get(i).contains(keys.get(start + i))
                                || tokens.get(i).contains("?"))) {
                    return false;
                }
            }
            return true;
        }
    }

    private static final List<Phrase> PHRASES = List.of(
            unread("sounds like", "SOUNDS LIKE", "SOUNDEX(a) = SOUNDEX(b)"),
            unread("{", "an ODBC escape in braces", "plain SQL"),
            unread("for update|share of", "FOR UPDATE OF or FOR SHARE OF", "the clause without OF"),
            unread("as|, signed|unsigned int )", "a cast to SIGNED INT or UNSIGNED INT", "SIGNED or UNSIGNED"),
            unread("count|sum|avg|min|max ( all", "ALL in an aggregate", "the aggregate without ALL"),
            unread("at time zone", "AT TIME ZONE", "CONVERT_TZ()"),
            unread("get_format (", "GET_FORMAT()", "the format as a string"),
            unread(
                    "^ insert|replace|update|delete low_priority|high_priority|delayed|quick",
                    "a priority such as LOW_PRIORITY",
                    "the statement without it"),
            unread("^|(|union|all table", "the TABLE statement", "SELECT * FROM"),
            unread("^ insert into ? table", "the TABLE statement", "SELECT * FROM"),
            unread("^ begin|commit|rollback work $", "WORK", "the statement without it"),
            unread(
                    "^ commit|rollback and|no|release",
                    "CHAIN or RELEASE",
                    "a plain COMMIT or ROLLBACK, and then BEGIN"),
            unread(
                    "^ commit|rollback work and|no|release",
                    "CHAIN or RELEASE",
                    "a plain COMMIT or ROLLBACK, and then BEGIN"),
            unread("^ show count", "SHOW COUNT(*)", "SELECT @@warning_count"),
            unread("^ show extended columns|fields|full", "SHOW EXTENDED COLUMNS", "SHOW COLUMNS"),
            unread(
                    "^ analyze table ? ,|update|drop",
                    "ANALYZE of several tables or of a histogram",
                    "a plain ANALYZE TABLE for each table"),
            unread("straight_join ? using", "STRAIGHT_JOIN with USING", "ON"),
            unread("straight_join ? ? using", "STRAIGHT_JOIN with USING", "ON"),
            mariaDb("^ set statement", "SET STATEMENT", "a SET_VAR hint"),
            mariaDb(
                    "^ create or replace table|index|database|unique|temporary",
                    "CREATE OR REPLACE",
                    "DROP ... IF EXISTS, and then CREATE"),
            mariaDb(
                    "add|drop|modify|change|column|index|key|constraint if not|exists",
                    "IF EXISTS or IF NOT EXISTS on a column or key",
                    "the change without it"),
            mariaDb("^ analyze select|update|delete|format", "ANALYZE of a statement", "EXPLAIN ANALYZE"),
            mariaDb("^ explain extended|partitions", "EXPLAIN EXTENDED or PARTITIONS", "EXPLAIN"),
            mariaDb("fetch first|next", "FETCH FIRST", "LIMIT"),
            mariaDb("offset 0 row|rows", "OFFSET n ROWS", "LIMIT"),
            mariaDb("rows examined", "LIMIT ROWS EXAMINED", "a MAX_EXECUTION_TIME hint"),
            mariaDb("update|mode wait 0", "WAIT n", "NOWAIT"),
            mariaDb("share mode nowait|skip", "LOCK IN SHARE MODE with NOWAIT or SKIP LOCKED", "FOR SHARE"),
            mariaDb("next|previous value for", "NEXT VALUE FOR", "a sequence of the VSchema"),
            mariaDb("for system_time|portion", "a query on periods or history", "plain conditions"),
            mariaDb("with system versioning", "system versioning", "a table of history"),
            mariaDb(") persistent", "PERSISTENT", "STORED"),
            mariaDb("^ begin not atomic", "a compound statement", "single statements"));
    /** Names that MySQL takes bare. */
    private static final Set<String> RESERVED = Forecast.words("escape next off postpone revert savepoint vstream");

    private static final Set<String> MARIADB_FUNCTIONS = Forecast.words("""
            add_months chr column_add column_check column_create column_delete column_exists column_get column_json column_list
            crc32c decode decode_oracle des_decrypt des_encrypt encode encrypt json_compact json_detailed json_equals json_exists
            json_loose json_normalize json_query lastval lengthb median natural_sort_key nextval nvl nvl2 old_password password
            percentile_cont percentile_disc rownum setval sformat sys_guid to_char uuid_v4 uuid_v7 value""");
    static final Set<String> MARIADB_VARIABLES = Forecast.words(
            "tx_isolation tx_read_only in_transaction max_statement_time storage_engine query_cache_size query_cache_type");
    private static final Set<String> LOCK_FUNCTIONS =
            Forecast.words("get_lock is_free_lock is_used_lock release_all_locks release_lock");
    private static final Set<String> UNREAD_CASTS = Forecast.words("character dec national year precision");
    private static final Set<String> MARIADB_CASTS = Forecast.words("int integer varchar interval uuid inet4 inet6");

    private SyntaxRules() {}

    private static Phrase unread(String tokens, String name, String instead) {
        return new Phrase(tokens, VitessRule.SYNTAX, name, instead);
    }

    private static Phrase mariaDb(String tokens, String name, String instead) {
        return new Phrase(tokens, VitessRule.MARIADB_SYNTAX, name, instead);
    }

    static void check(Statement statement, String text, Forecast forecast) {
        // vtgate hands on a table's definition that it cannot read, so only what MySQL refuses counts there.
        boolean handedOn = statement instanceof Ddl ddl && ddl.kind() != ObjectKind.VIEW;
        checkTokens(statement, text, handedOn, forecast);
        Rewriter.walk(statement, node -> checkNode(node, statement, forecast));
    }

    private static void checkTokens(Statement statement, String text, boolean handedOn, Forecast forecast) {
        List<Lexeme> lexemes = Lexeme.scan(text, forecast.context.dialect()).stream()
                .dropWhile(word -> word.key().equals("vexplain") || word.key().equals("plan"))
                .toList();
        List<String> keys = new ArrayList<>(List.of("^"));
        lexemes.forEach(lexeme -> keys.add(lexeme.kind() == Lexeme.Kind.NUMBER ? "0" : lexeme.key()));
        if (keys.getLast().equals(";")) {
            keys.removeLast();
        }
        keys.add("$");
        forecast.addIf(keys.get(1).equals("set") && keys.contains(":="), VitessRule.SYNTAX, ":= in SET", "=");
        forecast.addIf(
                keys.get(1).equals("insert")
                        && keys.contains("set")
                        && keys.contains("as")
                        && statement instanceof Insert insert
                        && insert.rowAlias() != null,
                VitessRule.SYNTAX,
                "a row alias after INSERT ... SET",
                "the VALUES form");
        if (forecast.version == VitessVersion.V22) {
            forecast.addIf(
                    statement instanceof Insert && Collections.indexOfSubList(keys, List.of(")", "value", "(")) >= 0,
                    VitessRule.SYNTAX,
                    "VALUE in an INSERT",
                    "VALUES");
            forecast.addIf(
                    statement instanceof Statement.Show show && show.limit() != null,
                    VitessRule.SYNTAX,
                    "LIMIT in a SHOW",
                    "the statement without it");
        }
        Set<String> present = new HashSet<>(keys);
        for (Phrase phrase : PHRASES) {
            if ((!handedOn || phrase.rule() == VitessRule.MARIADB_SYNTAX)
                    && !Collections.disjoint(present, phrase.tokens().getFirst())
                    && IntStream.range(0, keys.size()).anyMatch(start -> phrase.startsAt(keys, start))) {
                forecast.add(phrase.rule(), phrase.name(), phrase.instead());
            }
        }
        for (int i = 0; i < lexemes.size(); i++) {
            Lexeme lexeme = lexemes.get(i);
            char first = text.charAt(lexeme.start());
            if (lexeme.kind() == Lexeme.Kind.STRING) {
                forecast.addIf(
                        (first == 'n' || first == 'N') && !handedOn,
                        VitessRule.SYNTAX,
                        "a string with N before it",
                        "the string without N");
            } else if (lexeme.isName() && lexeme.value().contains("_uca1400_")) {
                forecast.add(
                        VitessRule.MARIADB_SYNTAX,
                        "the collation " + lexeme.value(),
                        "one of MySQL's, such as utf8mb4_0900_ai_ci");
            } else if (lexeme.isName()
                    && first != '`'
                    && first != '"'
                    && !handedOn
                    && needsQuotes(lexeme, keys, i + 1)) {
                forecast.add(VitessRule.UNQUOTED_NAME, lexeme.value());
            }
        }
    }

    private static boolean needsQuotes(Lexeme name, List<String> keys, int position) {
        if (name.value().chars().anyMatch(letter -> letter > 127)) {
            return true;
        }
        String after = keys.get(position + 1);
        // As a keyword, none of these stands before punctuation, FROM or the end.
        return RESERVED.contains(name.key())
                && Forecast.words(", ) = < > from is in as desc $").contains(after)
                && !Forecast.words("= :=").contains(keys.get(position - 1))
                && !keys.get(1).equals("set");
    }

    private static void checkNode(Node node, Statement statement, Forecast forecast) {
        switch (node) {
            case SetOperation operation
            when operation.kind() != SetOperation.Kind.UNION -> forecast.add(VitessRule.INTERSECT_OR_EXCEPT);
            case Assign _ -> forecast.addIf(!(statement instanceof Statement.Do), VitessRule.VARIABLE_ASSIGNMENT);
            case Select select
            when select.into() != null && select.into().file() == null -> forecast.add(VitessRule.SELECT_INTO_VARIABLE);
            case Aggregate call
            when call.limit() != null ->
                forecast.add(VitessRule.MARIADB_SYNTAX, "LIMIT in an aggregate", "SUBSTRING_INDEX() around it");
            case Windowed(Call call, var _) -> checkNode(call, statement, forecast);
            case SystemVariable variable
            when MARIADB_VARIABLES.contains(variable.name()) ->
                forecast.add(VitessRule.MARIADB_VARIABLE, variable.name());
            case Call call
            when call.schema() == null && MARIADB_FUNCTIONS.contains(call.name()) ->
                mariaDbFunction(call.name(), forecast);
            case KeywordCall call
            when MARIADB_FUNCTIONS.contains(call.name()) -> mariaDbFunction(call.name(), forecast);
            case Call call
            when LOCK_FUNCTIONS.contains(call.name()) ->
                forecast.addIf(
                        !(statement instanceof Statement.Do) && !selectsOnlyLocks(statement),
                        VitessRule.LOCK_FUNCTION,
                        GatewayFunctions.shown(call.name()));
            case KeywordCall call
            when call.name().equals("cast") || call.name().equals("convert") -> checkCast(call, forecast);
            default -> {}
        }
    }

    private static void mariaDbFunction(String name, Forecast forecast) {
        forecast.add(VitessRule.MARIADB_SYNTAX, GatewayFunctions.shown(name), "a function that MySQL has");
    }

    private static void checkCast(KeywordCall cast, Forecast forecast) {
        List<String> type = Lexeme.scan(cast.pieces().getLast(), forecast.context.dialect()).stream()
                .map(Lexeme::key)
                .skip(1)
                .toList();
        if (type.size() > 1
                && (UNREAD_CASTS.contains(type.getFirst()) || type.get(1).equals("precision"))) {
            forecast.add(
                    VitessRule.SYNTAX,
                    "a cast to " + type.getFirst().toUpperCase(Locale.ROOT),
                    "CHAR, DECIMAL, DOUBLE or SIGNED");
        } else if (!type.isEmpty() && MARIADB_CASTS.contains(type.getFirst())) {
            forecast.add(
                    VitessRule.MARIADB_SYNTAX,
                    "a cast to " + type.getFirst().toUpperCase(Locale.ROOT),
                    "SIGNED or CHAR");
        }
    }

    private static boolean selectsOnlyLocks(Statement statement) {
        return statement instanceof Select select
                && select.from().isEmpty()
                && select.items().stream()
                        .allMatch(entry -> entry instanceof Item item
                                && item.expression() instanceof Call call
                                && LOCK_FUNCTIONS.contains(call.name()));
    }
}
