package org.shardscope.app.sqltext;

import java.util.Locale;
import java.util.Set;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;

/** Common functions that every server has, so that no stored function can stand behind their bare names. */
public final class BuiltInFunctions {
    private static final Set<String> NAMES = Set.of("""
        abs ascii bin cast ceil ceiling char_length coalesce collation concat concat_ws connection_id conv convert \
        convert_tz crc32 curdate current_date current_timestamp current_user curtime database date date_add \
        date_format date_sub datediff day dayofmonth dayofweek exp field find_in_set floor format found_rows \
        from_unixtime greatest hex hour if ifnull instr isnull json_array json_contains json_extract json_length \
        json_object json_unquote last_insert_id least left length ln locate log lower lpad ltrim minute mod month now \
        nullif pow power quarter rand repeat replace reverse right round row_count rpad rtrim schema second sha2 sign \
        sleep sqrt str_to_date strcmp substr substring substring_index time timediff timestamp timestampadd \
        timestampdiff trim truncate unhex unix_timestamp upper user utc_timestamp uuid version week weekday \
        weight_string year""".split(" ", -1));

    private BuiltInFunctions() {}

    /** Whether the statement calls a function that may be a stored one. */
    public static boolean callsAnother(Statement statement) {
        return Rewriter.find(statement, Expression.Call.class).stream()
                .anyMatch(call ->
                        call.schema() != null || !NAMES.contains(call.name().toLowerCase(Locale.ROOT)));
    }
}
