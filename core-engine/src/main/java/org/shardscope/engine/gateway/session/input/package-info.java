/** What a client sends beside its SQL: the values of parameters, and the files of LOAD DATA LOCAL. */
@NullMarked
package org.shardscope.engine.gateway.session.input;

import org.jspecify.annotations.NullMarked;
