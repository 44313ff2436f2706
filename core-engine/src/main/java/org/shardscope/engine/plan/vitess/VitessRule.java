package org.shardscope.engine.plan.vitess;

import static org.shardscope.engine.plan.vitess.VitessFinding.Kind.MAY_DIFFER;
import static org.shardscope.engine.plan.vitess.VitessFinding.Kind.REFUSED;

import java.util.Locale;

/** All that the analysis can say, the gravest first. A rule's name is its id, which users' baselines store. */
enum VitessRule {
    SYNTAX(REFUSED, "Vitess cannot read %s.", "Write %s."),
    MARIADB_SYNTAX(
            REFUSED,
            "Vitess runs on MySQL, which does not have %s.",
            "Write %s. If an ORM chose it because the server is MariaDB, rehearse on MySQL."),
    MARIADB_VARIABLE(
            REFUSED,
            "Vitess runs on MySQL, which has no variable %s.",
            "Use MySQL's, such as transaction_isolation. A driver that asks for it because the server is MariaDB will not on Vitess."),
    UNQUOTED_NAME(REFUSED, "Vitess cannot read the name %s without quotes.", "Put it between backticks."),
    STATEMENT(REFUSED, "Vitess does not have the statement %s.", "Leave it out, or run it on each shard's server."),
    XA(
            REFUSED,
            "Vitess does not take %s statements from a client.",
            "Use BEGIN and COMMIT, with SET transaction_mode = 'twopc' where the tablets allow it."),
    KILL(
            REFUSED,
            "Vitess refuses KILL unless vtgate is started with --allow-kill-statement.",
            "Set that flag, or use SET query_timeout."),
    STORED_PROGRAM(
            REFUSED,
            "Vitess refuses %s: it has no functions, triggers or events, and procedures only in an unsharded keyspace.",
            "Move the logic into the application."),
    DATABASE(REFUSED, "Vitess refuses %s.", "Make, change and delete keyspaces with vtctldclient."),
    TEMPORARY_TABLE(
            REFUSED,
            "Vitess has no temporary tables in a sharded keyspace.",
            "Use a derived table, or a temporary table in an unsharded keyspace."),
    FILE(
            REFUSED,
            "Vitess refuses %s through a sharded keyspace, and reads no file of the client's.",
            "Use INSERT and SELECT."),
    ACROSS_KEYSPACES(
            REFUSED,
            "Vitess sends %s to one keyspace, but it names tables of another.",
            "Use a statement for each keyspace."),
    SETTING(
            REFUSED,
            "Vitess does not let a session set %s.",
            "Leave the SET out, and put the value in the servers' configuration."),
    SETTING_TO_DEFAULT(REFUSED, "Vitess cannot set %s to DEFAULT.", "Give the value itself."),
    SQL_MODE(REFUSED, "Vitess refuses the sql_mode %s.", "Write SQL for MySQL's default mode."),
    CHARACTER_SET(REFUSED, "Vitess refuses the character set %s for a connection.", "Use SET NAMES utf8mb4."),
    VARIABLE_ASSIGNMENT(
            REFUSED,
            "Vitess refuses := within a statement.",
            "Use SET for one value, and keep a running value in the application."),
    SELECT_INTO_VARIABLE(REFUSED, "Vitess fails on SELECT ... INTO a variable.", "Read the result in the application."),
    LOCK_FUNCTION(
            REFUSED,
            "Vitess takes %s only in a SELECT of nothing but such calls.",
            "Select it alone, with no expression around it and no FROM."),
    INTERSECT_OR_EXCEPT(
            REFUSED, "Vitess cannot read INTERSECT or EXCEPT.", "Use IN or NOT IN with a subquery, or a join."),
    NATURAL_JOIN(REFUSED, "Vitess refuses NATURAL JOIN in a sharded keyspace.", "Name the columns with ON."),
    ANY_OR_ALL(
            REFUSED,
            "Vitess refuses ANY, SOME and ALL with a subquery across shards, but for = ANY and <> ALL.",
            "Use IN or NOT IN, or compare with the subquery's MIN() or MAX()."),
    JSON_TABLE(
            REFUSED,
            "Vitess refuses JSON_TABLE() in a sharded keyspace.",
            "Select the document, and take it apart in the application."),
    LATERAL(
            REFUSED,
            "Vitess refuses LATERAL in a sharded keyspace.",
            "Join a derived table that is grouped by the joining column."),
    VALUES_TABLE(
            REFUSED, "Vitess fails on VALUES as a table.", "Use an IN list, or SELECTs with UNION ALL between them."),
    VIEW(
            REFUSED,
            "Vitess does not know the view %s of a sharded keyspace, unless vtgate is started with --enable-views.",
            "Set that flag, or put the view's query in its place."),
    NESTED_WITH(
            REFUSED,
            "Vitess takes WITH only at the start of a SELECT, with names that hide no table, and RECURSIVE only if every part recurses.",
            "Write the CTE as a derived table."),
    WITH_IN_WRITE(REFUSED, "Vitess refuses WITH before UPDATE or DELETE.", "Write the CTE as a subquery."),
    RECURSIVE_CTE(
            REFUSED,
            "Vitess fails on a recursive CTE %s.",
            "Select from it alone, with its columns named by AS and all conditions of its step in one JOIN ... ON. Or read one level at a time."),
    NESTED_UNION(
            REFUSED, "Vitess fails on a UNION in brackets to the right of another.", "Put the bracketed one first."),
    UNION_ORDER(
            REFUSED,
            "Vitess cannot sort a UNION across shards by an expression.",
            "Select the expression in each part, and sort by its name."),
    HUGE_LIMIT(
            REFUSED,
            "Vitess refuses a LIMIT and OFFSET that add up to over 2^63 - 1 across shards.",
            "Use a smaller number."),
    FOUND_ROWS_REFUSED(REFUSED, "Vitess fails on SQL_CALC_FOUND_ROWS with %s.", "Count with a query of its own."),
    WINDOW_BEFORE_24(
            REFUSED,
            "Before version 24, Vitess refuses a window function in a query that reads several shards.",
            "Give the sharding key one value in WHERE, or compute it in the application."),
    WINDOW(
            REFUSED,
            "Vitess refuses a window function whose partitions span shards.",
            "Partition by the sharding key, give that key one value in WHERE, or compute it in the application."),
    NAMED_WINDOW(
            REFUSED, "Vitess loses the WINDOW clause in a sharded keyspace.", "Write the window out after each OVER."),
    FILTER_ON_WINDOW(
            REFUSED,
            "Vitess moves a condition on a window function's result into the derived table, where the server refuses it.",
            "Filter in the application, or compare with a MIN() or MAX() by the sharding key."),
    ROLLUP(
            REFUSED,
            "Vitess refuses WITH ROLLUP across shards.",
            "Add the totals in the application, or query each level."),
    AGGREGATE(REFUSED, "Vitess cannot compute %s across shards.", "%s."),
    DISTINCT_AGGREGATES(
            REFUSED,
            "Vitess refuses DISTINCT aggregates of different expressions across shards.",
            "Give each a subquery of its own in the select list."),
    DISTINCT_OF_SEVERAL(
            REFUSED,
            "Vitess refuses COUNT(DISTINCT) of several expressions across shards.",
            "Count the rows of a derived table that has GROUP BY on them."),
    GATEWAY_FUNCTION(
            REFUSED, "vtgate cannot compute %s %s.", "Select its arguments, and compute it in the application."),
    HAVING_ALIAS(
            REFUSED,
            "Vitess puts the expression in the place of the name %s in HAVING, where the server no longer has its columns.",
            "Move the condition to WHERE, with the expression written out."),
    ORDER_BY_ALIAS(
            REFUSED,
            "Vitess cannot sort groups across shards by an expression over the name %s.",
            "Select the whole expression, and sort by its name."),
    GROUP_KEY_ACROSS_JOIN(
            REFUSED,
            "Vitess cannot group by an expression that uses both sides of a join across shards.",
            "Group by its columns, and merge the groups in the application."),
    CORRELATED_SUBQUERY(
            REFUSED,
            "A subquery uses the outer row, but may need another shard. Vitess runs that only as an EXISTS that stands alone in a SELECT's WHERE.",
            "Tie it to the outer row by the sharding keys, or use a join or a subquery that stands by itself, such as NOT IN."),
    SUBQUERY_BY_ALIAS(
            REFUSED,
            "Vitess fails where ORDER BY or HAVING names a select item that is a correlated subquery.",
            "Put COALESCE() around the subquery, or repeat it there."),
    SUBQUERY_IN_GROUP_BY(
            REFUSED, "Vitess refuses a subquery in GROUP BY.", "Join the subquery's table, and group by its column."),
    SUBQUERY_IN_OUTER_JOIN(
            REFUSED,
            "Vitess refuses a subquery in the ON of an outer join.",
            "Move it into a derived table on the right side."),
    SUBQUERY_WITH_AGGREGATE(
            REFUSED,
            "Vitess cannot combine an aggregate with a subquery across shards in one expression.",
            "Select the two apart, and combine them in the application."),
    ROW_SUBQUERY(
            REFUSED,
            "Vitess cannot compare a row with a subquery across shards.",
            "Join the subquery as a derived table."),
    MIXED_SUBQUERIES(
            REFUSED,
            "Vitess mixes up several subqueries across shards within one condition.",
            "Run one of them first, or use a UNION."),
    HASH_JOIN(
            REFUSED,
            "vtgate must join a derived table with a LIMIT or with groups across shards, and can do so only on one equality.",
            "Join on one equality, or make it an inner join with only one such table."),
    DERIVED_TABLE(
            REFUSED,
            "Vitess fails on a derived table or CTE that %s.",
            "Run its query by itself, or select plain columns and aggregates in it and do the rest outside."),
    REFERENCE_ACROSS_KEYSPACES(
            REFUSED,
            "Vitess sends a join of a reference table with another keyspace's table to one of the two keyspaces.",
            "Give the reference table a source in the unsharded keyspace."),
    DATE_OF_MISSING_ROW(
            REFUSED,
            "vtgate fails, and can crash, when it adds an INTERVAL to the NULL of an outer join across shards.",
            "Select the date, and add to it in the application."),
    PLANNER_FAULT(REFUSED, "Vitess's planner fails on %s.", "%s."),
    TABLE_WITHOUT_VINDEX(
            REFUSED,
            "Vitess cannot write %s, which is in a sharded keyspace but has no primary vindex.",
            "Keep the table in an unsharded keyspace. For a reference table, make that its source."),
    REPLACE(
            REFUSED,
            "Vitess refuses REPLACE into a sharded table, and from a SELECT across shards.",
            "Use INSERT ... ON DUPLICATE KEY UPDATE, or DELETE and INSERT in a transaction."),
    UPDATE_OF_SHARDING_KEY(
            REFUSED,
            "Vitess refuses an UPDATE that sets the sharding key %s, even to the same value.",
            "Leave it out of SET. To move a row, DELETE and INSERT it in a transaction."),
    UPSERT_OF_VINDEX_COLUMN(
            REFUSED,
            "Vitess refuses ON DUPLICATE KEY UPDATE of the vindex column %s, but for column = VALUES(column).",
            "Write that, or set another column."),
    UPSERT_FROM_SELECT(
            REFUSED, "Vitess does not know the SELECT's column %s in ON DUPLICATE KEY UPDATE.", "Use VALUES(column)."),
    INSERT_SELECT_DISTINCT(
            REFUSED,
            "Vitess fails on INSERT ... SELECT with DISTINCT or UNION across shards.",
            "Use GROUP BY or UNION ALL."),
    GENERATED_VINDEX_COLUMN(
            REFUSED,
            "vtgate gives a value for the vindex column %s, which the server refuses because the column is generated.",
            "Make it a plain column that the application fills."),
    NO_VINDEX_VALUE(
            REFUSED,
            "The row has no value for the vindex column %s, and vtgate uses neither a default nor AUTO_INCREMENT.",
            "Give a value, or give the column a sequence."),
    VINDEX_VALUE(
            REFUSED,
            "vtgate cannot work out the value of the vindex column %s before it sends the row.",
            "Compute it in the application, and give it once as a constant."),
    VINDEX_VALUE_TYPE(
            REFUSED,
            "The value for the vindex column %s is not written as an integer, so vtgate finds no shard for it.",
            "Send an integer."),
    LOOKUP_UPDATE_WITH_LIMIT(
            REFUSED,
            "Vitess refuses an UPDATE of the lookup column %s with LIMIT but no ORDER BY.",
            "Add ORDER BY, or leave LIMIT out."),
    DELETE_WITH_TARGET(
            REFUSED,
            "In DELETE t FROM t, Vitess takes every qualified column of a subquery to be the deleted table's.",
            "Write DELETE FROM t."),
    WRITE_WITHOUT_PRIMARY_KEY(
            REFUSED,
            "For this write vtgate must first select the primary keys, and %s has none.",
            "Give the table a primary key."),
    WRITE_WITH_DERIVED_TABLE(
            REFUSED,
            "Vitess fails on a write that takes values from a derived table, or joins one by the sharding key.",
            "Use IN with a subquery, and in SET a subquery that is tied by the sharding key."),
    ROW_ON_WRONG_SHARD(
            MAY_DIFFER,
            "The value for %s is not written as the integer that is stored, so vtgate puts the row on a shard where it will not be found.",
            "Send an integer."),
    AUTO_INCREMENT(
            MAY_DIFFER,
            "%s has no sequence, so each shard counts for itself and ids repeat.",
            "Give the table a sequence in the VSchema."),
    DUPLICATE_ON_OTHER_SHARD(
            MAY_DIFFER,
            "Only the row's own shard looks for a duplicate in %s, though the key (%s) can have one on another.",
            "Put the sharding key in the unique key, or look the row up first."),
    UPDATE_FOR_EACH_MATCH(
            MAY_DIFFER,
            "Vitess updates a row of %s once for each row that it joins, where a server updates it once.",
            "Make sure that the join finds at most one row for each."),
    UNPLANNED_SUBQUERY(
            MAY_DIFFER,
            "Vitess does not plan a query within %s, so it sees only one shard's rows of %s.",
            "Run the query first, or use INSERT ... SELECT."),
    IGNORED_STATEMENT(MAY_DIFFER, "Vitess accepts %s and ignores it.", "%s."),
    KEY_TYPE(
            MAY_DIFFER,
            "The vindex column %s is compared with a value of another type, which vtgate may send to the wrong shard or to none.",
            "Compare it with a value of its own type."),
    KEY_SPELLING(
            MAY_DIFFER,
            "%s is compared without regard to case or trailing spaces, but its vindex hashes the bytes, so a row that is spelt otherwise may be missed.",
            "Use the vindex unicode_loose_xxhash, or compare exactly under a binary collation."),
    PAD_SPACE(
            MAY_DIFFER,
            "vtgate sorts or groups by %s, and counts trailing spaces, which the column's collation ignores.",
            "Store it trimmed, use RTRIM(), or give it a NO PAD collation such as utf8mb4_0900_ai_ci."),
    COLLATION_LOST(
            MAY_DIFFER,
            "vtgate compares %s with a string itself, and then heeds case and accents, which the column's collation ignores.",
            "Put the condition in ON or in a query of that table alone, or give the column utf8mb4_0900_ai_ci."),
    TYPE_COMPARED(
            MAY_DIFFER,
            "vtgate compares the values of %s, and treats %s otherwise than a server.",
            "Cast it to a number or to text."),
    REFERENCE_OUTER_JOIN(
            MAY_DIFFER,
            "Each shard outer-joins the whole reference table, so its unmatched rows come once from each.",
            "Read the two tables apart, or keep the reference table in an unsharded keyspace."),
    UNION_ON_EVERY_SHARD(
            MAY_DIFFER,
            "Vitess sends a part of the UNION that needs one shard to all of them, and each answers it.",
            "Run that part by itself."),
    LIMIT_BEFORE_ORDER(
            MAY_DIFFER,
            "Across shards, Vitess may apply this LIMIT before the ORDER BY.",
            "Apply the LIMIT in the application, or to an outer query over a UNION ALL."),
    UNION_UNSORTED(
            MAY_DIFFER,
            "Across shards, Vitess may lose the ORDER BY of a UNION that drops duplicates.",
            "Use UNION ALL, or sort in the application."),
    FILTER_MOVED_INSIDE(
            MAY_DIFFER,
            "Vitess moves a condition into a derived table, where it applies before the %s.",
            "Filter in the application."),
    ROLLUP_ON_EACH_SHARD(
            MAY_DIFFER, "Each shard adds a total of its own for WITH ROLLUP.", "Add the total in the application."),
    NULL_GROUP(
            MAY_DIFFER,
            "Vitess lets each shard group by a vindex column that can be NULL, so that group comes once from each.",
            "Group by the key of the outer join's left table, or leave NULL out in WHERE."),
    GROUP_CONCAT(
            MAY_DIFFER,
            "vtgate strings the shards' GROUP_CONCAT() results together in any order, without DISTINCT or ORDER BY, and with a SEPARATOR in quotes.",
            "Group by the sharding key, or join the text in the application."),
    DISTINCT_OVER_JOIN(
            MAY_DIFFER,
            "Vitess counts a distinct sharding key once for each row that it joins across shards.",
            "Count the rows of a derived table that has GROUP BY on them."),
    MISSING_ROWS(
            MAY_DIFFER,
            "An expression in %s turns NULL into a value, but Vitess never computes it for the unmatched rows of an outer join across shards.",
            "Use the plain column there, and deal with its NULL afterwards."),
    DECIMAL_DIGITS(
            MAY_DIFFER,
            "vtgate rounds a quotient before it computes on, so the last digits can differ.",
            "Multiply before dividing, or round the result."),
    DECIMAL_SCALE(
            MAY_DIFFER,
            "vtgate gives a default such as 0 as it is written, where a server gives it the column's decimals, as in 0.00.",
            "Write the default with those decimals."),
    MIXED_DATES(
            MAY_DIFFER,
            "vtgate gives each date in COALESCE() or IFNULL() in its own type, where a server gives all in the widest.",
            "Cast them to one type."),
    EXPRESSION_DROPPED(
            MAY_DIFFER,
            "Where vtgate joins a derived table by a hash table, it can give a column in the place of a named expression over it.",
            "Select the plain columns, and compute in the application."),
    IN_AS_VALUE(
            MAY_DIFFER,
            "As a value, IN with a subquery across shards comes out reversed if the subquery is empty.",
            "Use it in WHERE, or use a LEFT JOIN."),
    JSON_AS_TEXT(
            MAY_DIFFER,
            "A JSON or boolean value from another shard reaches a JSON function as text or a number.",
            "Build the document in the application."),
    USING_COLUMN(
            MAY_DIFFER,
            "Vitess takes the USING column of a RIGHT JOIN from the wrong side, and repeats it in * over a derived table.",
            "Use ON, and name the columns."),
    FOUND_ROWS(
            MAY_DIFFER,
            "For SQL_CALC_FOUND_ROWS, Vitess counts the rows before DISTINCT or an aggregate.",
            "Count with a query of its own."),
    PER_SHARD_VALUE(
            MAY_DIFFER, "Each shard works out %s from its own rows.", "Do not rely on the value across shards."),
    DATABASE_NAME(
            MAY_DIFFER,
            "A keyspace's database is named vt_ and the keyspace. Vitess shows that name, and translates only an equality in WHERE.",
            "Filter by table_schema = DATABASE(), and do not select the name."),
    ONE_SHARDS_STATISTICS(MAY_DIFFER, "%s describes one shard.", "Ask each shard, with USE `keyspace:shard`."),
    UNRELIABLE_SHAPE(
            MAY_DIFFER,
            "Vitess often fails or answers wrongly on %s.",
            "Split the query, or try it on Vitess with real rows.");

    private final VitessFinding.Kind kind;
    private final String cause;
    private final String remedy;

    VitessRule(VitessFinding.Kind kind, String cause, String remedy) {
        this.kind = kind;
        this.cause = cause;
        this.remedy = remedy;
    }

    /** {@code parts} fill the gaps of the cause, and then those of the remedy. */
    VitessFinding about(Object... parts) {
        String[] filled = (cause + "\0" + remedy).formatted(parts).split("\0", 2);
        return new VitessFinding(kind, name().toLowerCase(Locale.ROOT).replace('_', '-'), filled[0], filled[1]);
    }
}
