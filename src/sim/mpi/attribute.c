/* Attributes and their keys, alike for communicators, datatypes and windows. */
#include "sim/job.h"
#include "sim/mpi/annotation.h"
#include "sim/mpi/call.h"
#include "sim/mpi/heap.h"
#include "sim/mpi/window/window.h"

/* Its handle stays valid after it is freed, for as long as any attribute has it. */
typedef struct {
    mpi_object object;
    object_kind holder;
    MPI_Copy_function *copy;
    MPI_Delete_function *delete;
    void *extra_state;
    bool is_freed;
} mpi_keyval;

typedef struct attribute {
    struct attribute *next;
    mpi_keyval *key;
    void *value;
} attribute;

int martlet_mpi_copy_nothing(int handle, int keyval, void *extra_state, void *value, void *copy, int *flag)
{
    (void)handle, (void)keyval, (void)extra_state, (void)value, (void)copy;
    *flag = false;
    return MPI_SUCCESS;
}

int martlet_mpi_copy_value(int handle, int keyval, void *extra_state, void *value, void *copy, int *flag)
{
    (void)handle, (void)keyval, (void)extra_state;
    *(void **)copy = value;
    *flag = true;
    return MPI_SUCCESS;
}

int martlet_mpi_delete_nothing(int handle, int keyval, void *value, void *extra_state)
{
    (void)handle, (void)keyval, (void)value, (void)extra_state;
    return MPI_SUCCESS;
}

static int keyval_find(object_kind holder, int keyval, mpi_keyval **key)
{
    *key = object_find(KIND_KEYVAL, keyval);
    TRY(*key ? MPI_SUCCESS : MPI_ERR_KEYVAL);
    return EXPECT((*key)->holder == holder, MPI_ERR_KEYVAL, "the key is for another kind of object");
}

static void keyval_release(mpi_keyval *key)
{
    if (object_drop(&key->object))
        object_destroy(object_revoke(&key->object, &(int){0}));
}

/* The link that points to the key's attribute, or NULL. */
static attribute **link_to(int handle, const mpi_keyval *key)
{
    annotation *note = annotation_find(handle);
    for (attribute **link = note ? &note->attributes : NULL; link && *link; link = &(*link)->next)
        if ((*link)->key == key)
            return link;
    return NULL;
}

static void insert(attribute **link, mpi_keyval *key, void *value)
{
    *link = heap_copy(&(attribute){*link, object_retain(&key->object), value}, sizeof **link);
}

static int erase(int handle, mpi_keyval *key)
{
    attribute **link = link_to(handle, key);
    if (!link)
        return MPI_SUCCESS;
    int code = key->delete (handle, key->object.handle, (*link)->value, key->extra_state);
    TRY(EXPECT(code == MPI_SUCCESS, code, "an attribute's delete function failed"));
    link = link_to(handle, key); /* The callback may have changed the list. */
    if (link) {
        attribute *erased = *link;
        *link = erased->next;
        heap_free(erased);
        keyval_release(key);
    }
    return MPI_SUCCESS;
}

int annotations_delete(int handle)
{
    annotation *note = annotation_find(handle);
    if (!note)
        return MPI_SUCCESS;
    while (note->attributes)
        TRY(erase(handle, note->attributes->key));
    annotation_remove(note);
    return MPI_SUCCESS;
}

int attributes_copy(int original, int duplicate)
{
    const annotation *note = annotation_find(original);
    if (!note)
        return MPI_SUCCESS;
    attribute **end = &annotation_make(duplicate)->attributes;
    for (const attribute *each = note->attributes; each; each = each->next) {
        void *copy = NULL;
        int is_copied = false;
        int code =
            each->key->copy(original, each->key->object.handle, each->key->extra_state, each->value, &copy, &is_copied);
        if (code != MPI_SUCCESS) {
            annotations_delete(duplicate);
            return FAIL(code, "an attribute's copy function failed");
        }
        if (is_copied) {
            insert(end, each->key, copy);
            end = &(*end)->next;
        }
    }
    return MPI_SUCCESS;
}

static int create_keyval(object_kind holder, MPI_Copy_function *copy, MPI_Delete_function *delete, int *keyval,
                         void *extra_state)
{
    TRY(EXPECT_POINTER(keyval));
    mpi_keyval *key = object_create(KIND_KEYVAL, sizeof *key);
    *key = (mpi_keyval){key->object, holder, copy ? copy : martlet_mpi_copy_nothing,
                        delete ? delete : martlet_mpi_delete_nothing, extra_state};
    *keyval = object_grant(&key->object);
    return MPI_SUCCESS;
}

static int free_keyval(object_kind holder, int *keyval)
{
    mpi_keyval *key;
    TRY(EXPECT_POINTER(keyval));
    TRY(keyval_find(holder, *keyval, &key));
    *keyval = MPI_KEYVAL_INVALID;
    if (!key->is_freed) {
        key->is_freed = true;
        keyval_release(key);
    }
    return MPI_SUCCESS;
}

static int set_attribute(mpi_call *call, object_kind holder, int handle, int keyval, void *value)
{
    mpi_keyval *key;
    TRY(annotation_check_holder(holder, handle, &call->comm));
    TRY(keyval_find(holder, keyval, &key));
    TRY(erase(handle, key));
    insert(&annotation_make(handle)->attributes, key, value);
    return MPI_SUCCESS;
}

static int delete_attribute(mpi_call *call, object_kind holder, int handle, int keyval)
{
    mpi_keyval *key;
    TRY(annotation_check_holder(holder, handle, &call->comm));
    TRY(keyval_find(holder, keyval, &key));
    return erase(handle, key);
}

static const int *environment_attribute(int keyval)
{
    static const int constants[] = {[HANDLE_NUMBER(MPI_TAG_UB)] = LARGEST_TAG,
                                    [HANDLE_NUMBER(MPI_HOST)] = MPI_PROC_NULL,
                                    [HANDLE_NUMBER(MPI_IO)] = MPI_ANY_SOURCE,
                                    [HANDLE_NUMBER(MPI_WTIME_IS_GLOBAL)] = true,
                                    [HANDLE_NUMBER(MPI_APPNUM)] = 0};
    if (keyval == MPI_UNIVERSE_SIZE)
        return &current_job.ranks;
    return keyval == MPI_LASTUSEDCODE ? &this_process()->last_error_code : &constants[HANDLE_NUMBER(keyval)];
}

static int get_attribute(mpi_call *call, object_kind holder, int handle, int keyval, const void **value, int *flag)
{
    TRY(annotation_check_holder(holder, handle, &call->comm));
    TRY(EXPECT_POINTER(value));
    TRY(EXPECT_POINTER(flag));
    *flag = true;
    if (holder == KIND_COMM && keyval >= MPI_TAG_UB && keyval <= MPI_APPNUM) {
        *value = environment_attribute(keyval);
        return MPI_SUCCESS;
    }
    if (holder == KIND_WINDOW && keyval >= MPI_WIN_BASE && keyval <= MPI_WIN_MODEL) {
        *value = window_attribute(handle, keyval);
        return MPI_SUCCESS;
    }
    mpi_keyval *key;
    TRY(keyval_find(holder, keyval, &key));
    attribute **link = link_to(handle, key);
    *flag = link != NULL;
    if (link)
        *value = (*link)->value;
    return MPI_SUCCESS;
}

int MPI_Comm_create_keyval(MPI_Copy_function *copy_fn, MPI_Delete_function *delete_fn, int *keyval, void *extra_state)
{
    ENTER();
    return conclude(NULL, create_keyval(KIND_COMM, copy_fn, delete_fn, keyval, extra_state));
}

int MPI_Comm_free_keyval(int *keyval)
{
    ENTER();
    return conclude(NULL, free_keyval(KIND_COMM, keyval));
}

int MPI_Comm_set_attr(MPI_Comm comm, int keyval, void *value)
{
    ENTER();
    CHECK(set_attribute(&call, KIND_COMM, comm, keyval, value));
    return MPI_SUCCESS;
}

int MPI_Comm_get_attr(MPI_Comm comm, int keyval, void *value, int *flag)
{
    ENTER();
    CHECK(get_attribute(&call, KIND_COMM, comm, keyval, value, flag));
    return MPI_SUCCESS;
}

int MPI_Comm_delete_attr(MPI_Comm comm, int keyval)
{
    ENTER();
    CHECK(delete_attribute(&call, KIND_COMM, comm, keyval));
    return MPI_SUCCESS;
}

int MPI_Type_create_keyval(MPI_Copy_function *copy_fn, MPI_Delete_function *delete_fn, int *keyval, void *extra_state)
{
    ENTER();
    return conclude(NULL, create_keyval(KIND_TYPE, copy_fn, delete_fn, keyval, extra_state));
}

int MPI_Type_free_keyval(int *keyval)
{
    ENTER();
    return conclude(NULL, free_keyval(KIND_TYPE, keyval));
}

int MPI_Type_set_attr(MPI_Datatype datatype, int keyval, void *value)
{
    ENTER();
    CHECK(set_attribute(&call, KIND_TYPE, datatype, keyval, value));
    return MPI_SUCCESS;
}

int MPI_Type_get_attr(MPI_Datatype datatype, int keyval, void *value, int *flag)
{
    ENTER();
    CHECK(get_attribute(&call, KIND_TYPE, datatype, keyval, value, flag));
    return MPI_SUCCESS;
}

int MPI_Type_delete_attr(MPI_Datatype datatype, int keyval)
{
    ENTER();
    CHECK(delete_attribute(&call, KIND_TYPE, datatype, keyval));
    return MPI_SUCCESS;
}

int MPI_Win_create_keyval(MPI_Copy_function *copy_fn, MPI_Delete_function *delete_fn, int *keyval, void *extra_state)
{
    ENTER();
    return conclude(NULL, create_keyval(KIND_WINDOW, copy_fn, delete_fn, keyval, extra_state));
}

int MPI_Win_free_keyval(int *keyval)
{
    ENTER();
    return conclude(NULL, free_keyval(KIND_WINDOW, keyval));
}

int MPI_Win_set_attr(MPI_Win win, int keyval, void *value)
{
    ENTER();
    CHECK(set_attribute(&call, KIND_WINDOW, win, keyval, value));
    return MPI_SUCCESS;
}

int MPI_Win_get_attr(MPI_Win win, int keyval, void *value, int *flag)
{
    ENTER();
    CHECK(get_attribute(&call, KIND_WINDOW, win, keyval, value, flag));
    return MPI_SUCCESS;
}

int MPI_Win_delete_attr(MPI_Win win, int keyval)
{
    ENTER();
    CHECK(delete_attribute(&call, KIND_WINDOW, win, keyval));
    return MPI_SUCCESS;
}

SYNONYM(Keyval_create, Comm_create_keyval);
SYNONYM(Keyval_free, Comm_free_keyval);
SYNONYM(Attr_put, Comm_set_attr);
SYNONYM(Attr_get, Comm_get_attr);
SYNONYM(Attr_delete, Comm_delete_attr);
