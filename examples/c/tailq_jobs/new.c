// expect: proved with --reference old.c
// expect: refuted with --reference old.c -DBUG
/* BUG: use after free. jobq_cancel frees the current element inside TAILQ_FOREACH. */
#include <sys/queue.h>

#include <err.h>
#include <stdlib.h>

#include "jobs.h"

struct job {
	int			id;
	TAILQ_ENTRY(job)	entries;
};

struct jobq {
	TAILQ_HEAD(joblist, job) jobs;
};

struct jobq *
jobq_new(void)
{
	struct jobq *q;

	if ((q = malloc(sizeof(*q))) == NULL)
		err(1, "malloc");
	TAILQ_INIT(&q->jobs);
	return (q);
}

void
jobq_free(struct jobq *q)
{
	struct job *j;

	while ((j = TAILQ_FIRST(&q->jobs)) != NULL) {
		TAILQ_REMOVE(&q->jobs, j, entries);
		free(j);
	}
	free(q);
}

void
jobq_submit(struct jobq *q, int id)
{
	struct job *j;

	if ((j = calloc(1, sizeof(*j))) == NULL)
		err(1, "calloc");
	j->id = id;
	TAILQ_INSERT_TAIL(&q->jobs, j, entries);
}

int
jobq_take(struct jobq *q)
{
	struct job *j;
	int id;

	if (TAILQ_EMPTY(&q->jobs))
		return (-1);
	j = TAILQ_FIRST(&q->jobs);
	id = j->id;
	TAILQ_REMOVE(&q->jobs, j, entries);
	free(j);
	return (id);
}

int
jobq_newest(struct jobq *q)
{
	struct job *j = TAILQ_LAST(&q->jobs, joblist);

	return (j == NULL ? -1 : j->id);
}

void
jobq_cancel(struct jobq *q, int id)
{
	struct job *j;
#ifdef BUG
	TAILQ_FOREACH(j, &q->jobs, entries) {
#else
	struct job *next;

	for (j = TAILQ_FIRST(&q->jobs); j != NULL; j = next) {
		next = TAILQ_NEXT(j, entries);
#endif
		if (j->id == id) {
			TAILQ_REMOVE(&q->jobs, j, entries);
			free(j);
		}
	}
}
