// A small back office, as react-admin's tutorial would have it. Edits and plain deletes keep the default undo period.
import simpleRestProvider from "ra-data-simple-rest";
import {
  Admin,
  BooleanField,
  BooleanInput,
  Create,
  DataTable,
  DeleteButton,
  Edit,
  fetchUtils,
  List,
  NumberInput,
  Resource,
  required,
  SimpleForm,
  TextInput,
  UpdateButton,
} from "react-admin";
import { createRoot } from "react-dom/client";

function httpClient(url, options = {}) {
  const token = localStorage.getItem("token");
  return fetchUtils.fetchJson(url, { ...options, user: { authenticated: token !== null, token: `Bearer ${token}` } });
}

const authProvider = {
  async login(credentials) {
    const { json } = await httpClient("/api/login", { method: "POST", body: JSON.stringify(credentials) });
    localStorage.setItem("token", json.token);
  },
  async logout() {
    localStorage.removeItem("token");
  },
  async checkAuth() {
    if (!localStorage.getItem("token")) throw new Error("ra.auth.auth_check_error");
  },
  async checkError(error) {
    if (error.status === 401) throw error;
  },
};

const newestFirst = { field: "id", order: "DESC" };

const ProductList = () => (
  <List sort={newestFirst}>
    <DataTable>
      <DataTable.Col source="name" />
      <DataTable.Col source="code" />
      <DataTable.NumberCol source="price" />
      <DataTable.Col source="listed" field={BooleanField} />
      <DataTable.Col>
        <UpdateButton label="Unlist" data={{ listed: false }} mutationMode="optimistic" />
      </DataTable.Col>
    </DataTable>
  </List>
);

const ProductForm = () => (
  <SimpleForm>
    <TextInput source="name" validate={required()} />
    <TextInput source="code" validate={required()} />
    <NumberInput source="price" validate={required()} />
    <BooleanInput source="listed" />
  </SimpleForm>
);

const ProductCreate = () => (
  <Create redirect="list">
    <ProductForm />
  </Create>
);

const ProductEdit = () => (
  <Edit>
    <ProductForm />
  </Edit>
);

const SupplierList = () => (
  <List sort={newestFirst}>
    <DataTable>
      <DataTable.Col source="name" />
      <DataTable.NumberCol source="openOrders" />
      <DataTable.Col>
        <DeleteButton mutationMode="pessimistic" />
      </DataTable.Col>
    </DataTable>
  </List>
);

createRoot(document.getElementById("root")).render(
  <Admin dataProvider={simpleRestProvider("/api", httpClient)} authProvider={authProvider} requireAuth disableTelemetry>
    <Resource name="products" list={ProductList} create={ProductCreate} edit={ProductEdit} />
    <Resource name="suppliers" list={SupplierList} />
  </Admin>,
);
