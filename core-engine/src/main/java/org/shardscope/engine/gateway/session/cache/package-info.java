/** What sessions share so that they need not parse or plan a statement again. */
@NullMarked
package org.shardscope.engine.gateway.session.cache;

import org.jspecify.annotations.NullMarked;
