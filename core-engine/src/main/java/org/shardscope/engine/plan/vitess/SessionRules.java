package org.shardscope.engine.plan.vitess;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.DdlDetail;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Call;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.SystemVariable;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.sql.LoadData;
import org.shardscope.engine.sql.Node;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.Statement.Ddl;
import org.shardscope.engine.sql.Statement.Setting;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableName;

/** Statements that neither read nor write rows: settings, locks, definitions and the like. */
final class SessionRules {
    /** Variables that take effect, or whose neglect changes no answer. */
    private static final Set<String> SETTABLE = Forecast.words("""
            autocommit big_tables binlog_format block_encryption_mode bulk_insert_buffer_size character_set_client
            character_set_connection character_set_database character_set_filesystem character_set_results character_set_server
            collation_connection collation_database collation_server completion_type default_storage_engine
            default_tmp_storage_engine default_week_format end_markers_in_json eq_range_index_dive_limit
            explicit_defaults_for_timestamp foreign_key_checks group_concat_max_len information_schema_stats_expiry
            innodb_lock_wait_timeout innodb_strict_mode innodb_table_locks interactive_timeout join_buffer_size
            keep_files_on_create lc_messages lc_time_names lock_wait_timeout long_query_time low_priority_updates max_error_count
            max_heap_table_size max_length_for_sort_data max_seeks_for_key max_sort_length min_examined_row_limit net_read_timeout
            net_retry_count net_write_timeout optimizer_prune_level optimizer_search_depth optimizer_switch optimizer_trace
            optimizer_trace_features optimizer_trace_limit optimizer_trace_max_mem_size parser_max_mem_size profiling
            profiling_history_size query_alloc_block_size query_prealloc_size range_alloc_block_size range_optimizer_max_mem_size
            read_buffer_size read_rnd_buffer_size session_track_gtids session_track_schema session_track_state_change
            session_track_system_variables session_track_transaction_info show_create_table_verbosity sort_buffer_size
            sql_auto_is_null sql_big_selects sql_mode sql_notes sql_quote_show_create sql_safe_updates sql_select_limit
            sql_warnings time_zone tmp_table_size transaction_alloc_block_size transaction_isolation transaction_prealloc_size
            transaction_read_only unique_checks updatable_views_with_limit wait_timeout
            ddl_strategy enable_system_settings migration_context query_timeout skip_query_plan_cache transaction_mode workload""");

    private static final Set<String> IGNORED =
            Forecast.words("div_precision_increment max_execution_time max_join_size");
    /** The gateway's own, which must stay within reach while it refuses as Vitess does. */
    private static final Set<String> OURS = Forecast.words("compatibility planner store throttler_app");

    private static final Set<String> WITH_DEFAULT = Forecast.words("""
            autocommit sql_select_limit transaction_read_only ddl_strategy enable_system_settings migration_context
            query_timeout skip_query_plan_cache transaction_mode workload""");
    private static final Set<String> REFUSED_MODES =
            Forecast.words("ANSI_QUOTES NO_BACKSLASH_ESCAPES PIPES_AS_CONCAT REAL_AS_FLOAT");
    private static final Set<String> UNHEEDED_MODES = Forecast.words("ANSI HIGH_NOT_PRECEDENCE");
    private static final Set<String> HANDED_ON = Forecast.words("flush explain");

    private final Forecast forecast;

    SessionRules(Forecast forecast) {
        this.forecast = forecast;
    }

    void check(Statement statement) {
        switch (statement) {
            case Statement.SetVariables set -> set.settings().forEach(this::setting);
            case Statement.WithVariables scoped -> VitessAnalysis.check(scoped.statement(), null, forecast);
            case Statement.Prepare(String _, Literal text) ->
                VitessAnalysis.check(Parser.parse(text.value(), forecast.context.dialect()), text.value(), forecast);
            case Statement.Explain explain ->
                forecast.addIf(keyspacesOf(explain).size() > 1, VitessRule.ACROSS_KEYSPACES, "EXPLAIN");
            case Statement.LockTables _ ->
                forecast.add(
                        VitessRule.IGNORED_STATEMENT,
                        "LOCK TABLES",
                        "Lock rows with SELECT ... FOR UPDATE in a transaction, or use GET_LOCK()");
            case Statement.Vexplain vexplain -> VitessAnalysis.check(vexplain.statement(), null, forecast);
            case Statement.Kill _ -> forecast.add(VitessRule.KILL);
            case Statement.CallProcedure call ->
                forecast.addIf(
                        forecast.isSharded(call.procedure().schema()) || isSystem(call.procedure()),
                        VitessRule.STORED_PROGRAM,
                        "CALL");
            case Statement.Maintenance maintenance
            when maintenance.kind() == Statement.Maintenance.Kind.CHECK ->
                forecast.add(VitessRule.STATEMENT, "CHECK TABLE");
            case Statement.Other other ->
                forecast.addIf(
                        !HANDED_ON.contains(other.keyword()),
                        other.keyword().equals("xa") ? VitessRule.XA : VitessRule.STATEMENT,
                        otherName(other));
            case Statement.Show show -> show(show);
            case LoadData _ -> forecast.add(VitessRule.FILE, "LOAD DATA");
            case Ddl ddl -> ddl(ddl);
            default -> {}
        }
    }

    private String otherName(Statement.Other other) {
        List<Lexeme> words = Lexeme.scan(other.text(), forecast.context.dialect());
        boolean twoWords = words.size() > 1
                && Forecast.words("create alter drop rename set lock unlock execute")
                        .contains(other.keyword());
        return (twoWords ? other.keyword() + " " + words.get(1).key() : other.keyword())
                .strip()
                .toUpperCase(Locale.ROOT);
    }

    private static boolean isSystem(TableName name) {
        return name.schema() != null && Catalog.isSystemSchema(name.schema());
    }

    private void show(Statement.Show show) {
        switch (show.kind()) {
            case "table status" ->
                forecast.addIf(
                        forecast.isSharded(show.database()), VitessRule.ONE_SHARDS_STATISTICS, "SHOW TABLE STATUS");
            case "character set", "charset" ->
                forecast.addIf(
                        show.where() != null
                                && !(show.where().children().getFirst() instanceof Column column
                                        && column.name().equalsIgnoreCase("charset")),
                        VitessRule.SYNTAX,
                        "this WHERE in SHOW CHARACTER SET",
                        "a query of information_schema.character_sets");
            default -> {}
        }
    }

    private void setting(Setting setting) {
        switch (setting) {
            case Setting.Names(String charset, String collation) -> names(charset, collation);
            case Setting.CharacterSet(String charset) -> names(charset, null);
            case Setting.User user -> tablesInValue(user.value());
            case Setting.Variable(SystemVariable variable, Expression value) -> variable(variable, value);
        }
    }

    private void names(@Nullable String charset, @Nullable String collation) {
        switch (charset == null ? "utf8mb4" : charset.toLowerCase(Locale.ROOT)) {
            case "utf8mb4", "utf8" ->
                forecast.addIf(
                        collation != null && !collation.toLowerCase(Locale.ROOT).endsWith("_ci"),
                        VitessRule.IGNORED_STATEMENT,
                        "the COLLATE of SET NAMES",
                        "Put COLLATE on the literals that need it");
            case "latin1" -> forecast.add(VitessRule.IGNORED_STATEMENT, "SET NAMES latin1", "Send and read utf8mb4");
            default -> forecast.add(VitessRule.CHARACTER_SET, String.valueOf(charset));
        }
    }

    private void variable(SystemVariable variable, Expression value) {
        String name = variable.name();
        if (OURS.contains(name)) {
            return;
        }
        if (SyntaxRules.MARIADB_VARIABLES.contains(name)) {
            forecast.add(VitessRule.MARIADB_VARIABLE, name);
            return;
        }
        switch (variable.scope()) {
            case PERSIST, PERSIST_ONLY -> forecast.add(VitessRule.STATEMENT, "SET PERSIST");
            case GLOBAL ->
                forecast.add(
                        VitessRule.IGNORED_STATEMENT, "SET GLOBAL", "Put the setting in the servers' configuration");
            case SESSION, UNSPECIFIED -> {
                forecast.addIf(
                        IGNORED.contains(name),
                        VitessRule.IGNORED_STATEMENT,
                        "SET " + name,
                        "Put the setting in the servers' configuration");
                forecast.addIf(!SETTABLE.contains(name) && !IGNORED.contains(name), VitessRule.SETTING, name);
                forecast.addIf(
                        value instanceof Expression.Default && !WITH_DEFAULT.contains(name),
                        VitessRule.SETTING_TO_DEFAULT,
                        name);
                if (name.equals("sql_mode")) {
                    modes(value);
                }
            }
        }
    }

    private void modes(Expression value) {
        if (value instanceof Literal literal) {
            for (String mode : literal.value().toUpperCase(Locale.ROOT).split(",", -1)) {
                forecast.addIf(REFUSED_MODES.contains(mode.strip()), VitessRule.SQL_MODE, mode.strip());
                forecast.addIf(
                        UNHEEDED_MODES.contains(mode.strip()),
                        VitessRule.IGNORED_STATEMENT,
                        "the sql_mode " + mode.strip() + " when it reads SQL",
                        "Write SQL for MySQL's default mode");
            }
        } else if (value instanceof Call call && call.name().startsWith("concat")) {
            call.arguments().forEach(this::modes);
        }
    }

    /** vtgate has one shard of the session's keyspace work out a value that it cannot. */
    private void tablesInValue(Expression value) {
        for (Expression subquery : Sites.subqueriesIn(value)) {
            if (Expressions.subquery(subquery) instanceof Query query) {
                QueryRules.checkOnOneShard(query, forecast.context.keyspace(), "SET", forecast);
            }
        }
    }

    private Set<String> keyspacesOf(Node node) {
        return Rewriter.find(node, TableExpression.Table.class).stream()
                .map(table -> table.name().schema() == null
                        ? forecast.context.keyspace()
                        : table.name().schema())
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
    }

    private void ddl(Ddl ddl) {
        String name = ddl.action().name().replace("_OR_REPLACE", "") + " "
                + ddl.kind().name();
        String keyspace = ddl.names().isEmpty() ? null : ddl.names().getFirst().schema();
        boolean sharded = forecast.isSharded(keyspace);
        switch (ddl.kind()) {
            case FUNCTION, TRIGGER, EVENT, PACKAGE -> forecast.add(VitessRule.STORED_PROGRAM, name);
            case PROCEDURE ->
                forecast.addIf(
                        ddl.action() != Ddl.Action.DROP && (sharded || forecast.version.isBefore(VitessVersion.V23)),
                        VitessRule.STORED_PROGRAM,
                        name);
            case SEQUENCE -> forecast.add(VitessRule.MARIADB_SYNTAX, name, "a sequence of the VSchema");
            case DATABASE ->
                forecast.addIf(
                        ddl.action() == Ddl.Action.ALTER
                                || !ddl.conditional()
                                || (forecast.context
                                                        .catalog()
                                                        .findKeyspace(ddl.names()
                                                                .getFirst()
                                                                .name())
                                                == null)
                                        != (ddl.action() == Ddl.Action.DROP),
                        VitessRule.DATABASE,
                        name);
            case TABLE, INDEX, VIEW -> {
                forecast.addIf(ddl.temporary() && sharded, VitessRule.TEMPORARY_TABLE);
                forecast.addIf(
                        ddl.names().stream()
                                        .map(table ->
                                                table.schema() == null ? forecast.context.keyspace() : table.schema())
                                        .distinct()
                                        .count()
                                > 1,
                        VitessRule.ACROSS_KEYSPACES,
                        name);
                if (ddl.detail() instanceof DdlDetail.CreateView view) {
                    forecast.addIf(
                            QueryRules.keyspacesOf(view.query(), forecast).stream()
                                    .anyMatch(other ->
                                            !other.equals(keyspace == null ? forecast.context.keyspace() : keyspace)),
                            VitessRule.ACROSS_KEYSPACES,
                            name);
                } else if (ddl.detail() instanceof CreateTable table && table.asSelect() != null) {
                    QueryRules.checkOnOneShard(
                            table.asSelect().query(),
                            keyspace == null ? forecast.context.keyspace() : keyspace,
                            "CREATE TABLE ... SELECT",
                            forecast);
                }
            }
        }
    }
}
