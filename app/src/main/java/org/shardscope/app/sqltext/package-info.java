/** What the app reads from a statement's text, by the engine's lexer and parser: its effect, its secrets and its placeholders. */
@NullMarked
package org.shardscope.app.sqltext;

import org.jspecify.annotations.NullMarked;
