/** Lexer, parser, immutable syntax tree and printer. */
@NullMarked
package org.shardscope.engine.sql;

import org.jspecify.annotations.NullMarked;
