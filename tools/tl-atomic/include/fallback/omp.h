// nvcc takes <omp.h> from GCC, whose copy Clang cannot parse, and Clang's own
// comes in a separate package. These are the parts in common use.

#ifndef TL_ATOMIC_FALLBACK_OMP_H
#define TL_ATOMIC_FALLBACK_OMP_H

// NOLINTBEGIN: the names are OpenMP's.
extern "C" {
struct omp_lock_t {
  void *state;
};
void omp_init_lock(omp_lock_t *);
void omp_destroy_lock(omp_lock_t *);
void omp_set_lock(omp_lock_t *);
void omp_unset_lock(omp_lock_t *);
int omp_test_lock(omp_lock_t *);

void omp_set_num_threads(int);
void omp_set_dynamic(int);
void omp_set_nested(int);
void omp_set_max_active_levels(int);
int omp_get_num_threads();
int omp_get_max_threads();
int omp_get_thread_num();
int omp_get_thread_limit();
int omp_get_num_procs();
int omp_get_dynamic();
int omp_get_nested();
int omp_get_level();
int omp_get_max_active_levels();
int omp_in_parallel();
double omp_get_wtime();
double omp_get_wtick();
}
// NOLINTEND

#endif // TL_ATOMIC_FALLBACK_OMP_H
