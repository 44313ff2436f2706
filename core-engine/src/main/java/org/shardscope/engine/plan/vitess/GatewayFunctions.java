package org.shardscope.engine.plan.vitess;

import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Call;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.KeywordCall;
import org.shardscope.engine.sql.Expression.SystemVariable;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;

/** What vtgate can work out itself, as seen by putting each of MySQL's functions around an aggregate. */
final class GatewayFunctions {
    private static final Set<String> KNOWN = Forecast.words("""
            abs acos adddate ascii asin atan atan2 bin bin_to_uuid bit_count bit_length cast ceil ceiling char char_length
            character_length coalesce collation concat concat_ws conv convert convert_tz cos cot crc32 curdate current_date
            current_time current_timestamp current_user curtime database date date_add date_format date_sub day dayofmonth
            dayofweek dayofyear degrees elt exp field floor found_rows from_base64 from_days from_unixtime greatest hex hour if
            ifnull inet6_aton inet6_ntoa inet_aton inet_ntoa insert instr interval is_ipv4 is_ipv4_compat is_ipv4_mapped is_ipv6
            is_uuid isnull json_array json_extract json_keys json_object json_remove json_unquote last_day last_insert_id lcase
            least left length ln localtime localtimestamp locate log log10 log2 lower lpad ltrim makedate maketime md5
            microsecond mid minute mod month monthname now nullif oct octet_length ord period_add period_diff pi position pow
            power quarter radians random_bytes regexp_instr regexp_like regexp_replace regexp_substr repeat replace reverse right
            round row_count rpad rtrim schema sec_to_time second session_user sha sha1 sha2 sign sin space sqrt strcmp subdate
            substr substring sysdate system_user tan time time_to_sec timestampadd to_base64 to_days to_seconds trim truncate
            ucase unhex unix_timestamp upper user utc_date utc_time utc_timestamp uuid uuid_to_bin version week weekday
            weekofyear weight_string year yearweek any_value""");
    /** Those that it does not know and that give text. */
    private static final Set<String> UNKNOWN_TEXT = Forecast.words(
            "charset dayname export_set extractvalue format json_quote json_type json_value make_set quote soundex substring_index time_format");

    private GatewayFunctions() {}

    /** The first part that vtgate cannot compute, as a user would name it; null if none. An aggregate's arguments are the shards' work. */
    static @Nullable String firstUnknown(Expression expression) {
        String own =
                switch (expression) {
                    case Call call when !KNOWN.contains(call.name()) -> shown(call.name());
                    case KeywordCall call when !KNOWN.contains(call.name()) -> shown(call.name());
                    case KeywordCall call when call.pieces().getLast().contains(" float") -> "a cast to FLOAT";
                    case Binary binary when binary.operator() == Operator.MEMBER_OF -> "MEMBER OF";
                    case Expression.Default _ -> "DEFAULT";
                    case SystemVariable variable -> "@@" + variable.name();
                    default -> null;
                };
        return own != null || expression instanceof Aggregate
                ? own
                : expression.children().stream()
                        .map(GatewayFunctions::firstUnknown)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
    }

    static boolean isConstant(Expression expression) {
        return firstUnknown(expression) == null
                && !Expressions.contains(
                        expression, part -> part instanceof Column || Expressions.subquery(part) != null);
    }

    /** Whether it gives text whose collation vtgate cannot tell. */
    static boolean givesUntypedText(Expression expression) {
        return (expression instanceof Call call && UNKNOWN_TEXT.contains(call.name()));
    }

    static String shown(String function) {
        return function.toUpperCase(Locale.ROOT) + "()";
    }
}
